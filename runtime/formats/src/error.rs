/// Why a file cannot be read. It says what is wrong and where inside the file; the caller adds the file's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("this is {found}, but {wanted} is needed")]
    WrongFormat { found: String, wanted: &'static str },
    #[error("the file is cut off or damaged: it has {length} bytes, but {needed} are needed to hold {what}")]
    CutOff { what: String, needed: u64, length: usize },
    #[error("line {line}: {message}")]
    Syntax { line: u32, message: String },
    #[error("{0}")]
    Invalid(String),
}

impl FormatError {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    pub fn at_line(line: u32, message: impl Into<String>) -> Self {
        Self::Syntax { line, message: message.into() }
    }
}
