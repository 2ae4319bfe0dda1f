//! Prints a digest, an HMAC and a PBKDF2 key for each name. See ../../language.py.
use openssl::hash::{Hasher, MessageDigest};
use openssl::{pkcs5::pbkdf2_hmac, pkey::PKey, sign::Signer};

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let message = std::fs::read("message")?;
    let (key, text) = (&message[..200], &message[..1500]);

    for name in std::env::args().skip(1) {
        let digest = MessageDigest::from_name(&name).ok_or("unknown digest")?;
        let mut begun = Hasher::new(digest)?;
        begun.update(text)?;
        let mut copy = begun.clone();
        copy.update(&message[text.len()..])?;

        let mac_key = PKey::hmac(key)?;
        let mac = Signer::new(digest, &mac_key)?.sign_oneshot_to_vec(text)?;
        let mut derived = [0; 40];
        pbkdf2_hmac(key, key, 2, digest, &mut derived)?;
        println!("{} {} {}", hex(&copy.finish()?), hex(&mac), hex(&derived));
    }
    Ok(())
}
