<?php
// Prints a digest and a PBKDF2 key for each name. PHP's HMAC is its own. See ../language.py.
$message = file_get_contents("message");
[$key, $text] = [substr($message, 0, 200), substr($message, 0, 1500)];

foreach (array_slice($argv, 1) as $name) {
    $digest = @openssl_digest($message, $name) ?: throw new Error(error_get_last()["message"]);
    echo $digest, " ", bin2hex(openssl_pbkdf2($key, $key, 40, 2, $name)), "\n";
}
