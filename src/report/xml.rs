//! Text made safe for XML, as an element's content or an attribute's value.

/// For a UTF-8 document. The control characters that XML forbids are dropped.
pub fn escape(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&apos;")];
    let allowed = text.replace(|c: char| c < ' ' && !"\t\n\r".contains(c), "");
    entities.iter().fold(allowed, |text, &(character, entity)| text.replace(character, entity))
}

/// For a document that declares another encoding: ASCII reads the same in all of them.
pub fn escape_to_ascii(text: &str) -> String {
    let is_safe = |c: char| c.is_ascii() && !"<>&\"".contains(c);
    text.chars().map(|c| if is_safe(c) { c.to_string() } else { format!("&#{};", c as u32) }).collect()
}
