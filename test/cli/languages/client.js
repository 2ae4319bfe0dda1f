// Prints a digest, an HMAC and a PBKDF2 key for each name. See ../language.py.
const crypto = require("crypto");

const message = require("fs").readFileSync("message");
const [key, text] = [message.subarray(0, 200), message.subarray(0, 1500)];

for (const name of process.argv.slice(2)) {
  const copy = crypto.createHash(name).update(text).copy();
  console.log(
    copy.update(message.subarray(text.length)).digest("hex"),
    crypto.createHmac(name, key).update(text).digest("hex"),
    crypto.pbkdf2Sync(key, key, 2, 40, name).toString("hex"),
  );
}
