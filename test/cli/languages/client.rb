# Prints a digest, an HMAC and a PBKDF2 key for each name. See ../language.py.
require "openssl"

message = File.binread("message")
key, text = message[0, 200], message[0, 1500]

ARGV.each do |name|
  copy = OpenSSL::Digest.new(name, text).dup
  copy.update(message[text.size..])
  derived = OpenSSL::KDF.pbkdf2_hmac(key, salt: key, iterations: 2, length: 40, hash: name)
  puts [copy.hexdigest, OpenSSL::HMAC.hexdigest(name, key, text), derived.unpack1("H*")].join(" ")
end
