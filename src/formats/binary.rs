//! Whether a file that is not text holds pairs of ids, and how wide they are. Its bytes cannot say.

use std::path::Path;

use super::error::Cause;

const HOW_TO_NAME: &str = "end its name in .bin32 or .bin64, by the bits of an id, or set \
                           GRAPHCOMM_FORMAT to binary32 or binary64";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IdWidth {
    Bits32 = 4,
    Bits64 = 8,
}

/// What `GRAPHCOMM_FORMAT` and a file's name say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    Nothing,
    /// The name ends in `.bin`, as those of either width do.
    SomePairs,
    /// The setting asks for pairs as wide as the call takes them.
    Pairs,
    PairsOf(IdWidth),
}

impl Claim {
    pub fn of(path: &Path, setting: &[u8]) -> Self {
        let extension = path.extension().unwrap_or_default().as_encoded_bytes();
        match (&setting.to_ascii_lowercase()[..], &extension.to_ascii_lowercase()[..]) {
            (b"binary32" | b"bin32", _) => Self::PairsOf(IdWidth::Bits32),
            (b"binary64" | b"bin64", _) => Self::PairsOf(IdWidth::Bits64),
            (b"" | b"auto" | b"binary" | b"bin", b"bin32") => Self::PairsOf(IdWidth::Bits32),
            (b"" | b"auto" | b"binary" | b"bin", b"bin64") => Self::PairsOf(IdWidth::Bits64),
            (b"binary" | b"bin", _) => Self::Pairs,
            (_, b"bin") => Self::SomePairs,
            _ => Self::Nothing,
        }
    }

    /// `of_call` is the width that the call takes, if it is one that reads binary files of any name.
    pub fn width(self, of_call: Option<IdWidth>) -> Result<IdWidth, Cause> {
        match (self, of_call) {
            (Self::PairsOf(width), _) | (_, Some(width)) => Ok(width),
            (Self::SomePairs | Self::Pairs, None) => Ok(IdWidth::Bits32),
            (Self::Nothing, None) => Err(format!(
                "the file is not text, and its name does not say what it is. If it is compressed, \
                 end its name in .gz, .bz2, .xz or .zst. Only if it holds nothing but pairs of \
                 little-endian ids, with no header, {HOW_TO_NAME}"
            )),
        }
    }
}

/// Fails if an even number of 32-bit pairs, with this largest source and target, are as likely the
/// low and high halves of 64-bit ids.
pub fn require_no_halves([source, target]: [u64; 2]) -> Result<(), Cause> {
    const SIGN_BIT: u64 = 1 << 31;
    if source >> 24 >= target || source >= SIGN_BIT && target < SIGN_BIT {
        return Err(format!(
            "read as 32-bit ids, no edge has a target above {target}, so they may be halves of \
             64-bit ids: {HOW_TO_NAME}"
        ));
    }
    Ok(())
}
