version: 1
description: Matter's CASE, with P-256 and operational certificates on both sides
protocols: [case]
# A point is sent uncompressed.
# The draws are the secret, and blinding for each of the two multiplications by it.
key_shares:
  secp256r1:
    device: 65 B
    server: 65 B
    make: keygen/secp256r1
    agree: ecdh/secp256r1
    random: [32 B, 32 B, 32 B]
# A signature is two bare numbers. A chain has `security.certificates.depth` certificates in
# Matter's compact form. Their size is fitted to the Sigma3 of 598 B, with two, that the logs of
# Matter's SDK show (docs/explanation/matter.md).
signatures:
  secp256r1:
    size: 64 B
    certificate: 238 B
    sign: ecdsa-sign/secp256r1
    verify: ecdsa-verify/secp256r1
    random: [32 B, 32 B]
