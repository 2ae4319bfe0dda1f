"""As fiber.php, from PyPI's cryptography, which has a libcrypto of its own linked in."""

import sys

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC

for name in sys.argv[1:]:
    for size in 20, 64, 1100:
        print(PBKDF2HMAC(getattr(hashes, name)(), size, b"salt", 9).derive(b"password").hex())
