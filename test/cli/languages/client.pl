# Prints a digest for each name. Net::SSLeay has no HMAC. See ../language.py.
use v5.30;
use Net::SSLeay;

open(my $file, '<:raw', 'message') or die $!;
my $message = do { local $/; <$file> };

Net::SSLeay::initialize();
for my $name (@ARGV) {
    my $md = Net::SSLeay::EVP_get_digestbyname($name) or die "unknown digest $name";
    say unpack('H*', Net::SSLeay::EVP_Digest($message, $md));
}
