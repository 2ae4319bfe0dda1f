"""Prints a digest, an HMAC and a PBKDF2 key for each name. See ../language.py."""

import hashlib
import hmac
import sys

with open("message", "rb") as file:
    message = file.read()
key, text = message[:200], message[:1500]

for name in sys.argv[1:]:
    copy = hashlib.new(name, text).copy()
    copy.update(message[len(text) :])
    mac = hmac.new(key, text, name).digest()
    if hmac.digest(key, text, name) != mac:
        sys.exit("the one-shot HMAC differs")
    print(copy.hexdigest(), mac.hex(), hashlib.pbkdf2_hmac(name, key, key, 2, 40).hex())
