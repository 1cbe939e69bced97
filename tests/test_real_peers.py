"""Our handshakes of version 1.3 beside OpenSSL's and wolfSSL's, each set to the same algorithms.

`pytest -s` prints the sizes that docs/explanation/protocols.md gives.
"""

import contextlib
import socket
import ssl
import subprocess
from dataclasses import replace
from functools import cache

import pytest
import wolfssl
from loopback import HOST, PATIENCE_S, TCP, Relay, bound, free_port, port_of, read_until, started
from programs import recent_openssl
from support import IDEAL, NO_ENGINES

import cipherwatt
from cipherwatt.build.computing.handshakes import handshakes_of
from cipherwatt.build.engines import RunningEngines
from cipherwatt.build.link.agenda import protocol_stack
from cipherwatt.build.stages import Workspace
from cipherwatt.links.analytic.trial.route import Route
from cipherwatt.links.engines import AnalyticEngine
from cipherwatt.model.channel import Channel
from cipherwatt.model.samples import ParameterSamples
from cipherwatt.protocols import mqtt, records
from cipherwatt.protocols.algorithms import SIGNATURES
from cipherwatt.protocols.stack import Connection

WITHIN = 0.02
CONNECTION_ID = b"\xc1\xd0\x01\x01"
ECDSA = "ecdsa"
# OpenSSL prints random keys in base64 and in hex dumps, which may end a line with any two letters.
LINE_UP, LINE_DOWN = b"\t\t\n", b"\v\v\n"
SENSOR = {
    "horizon": "1 d",
    "device": {"board": "nrf52840"},
    "battery": IDEAL,
    "link": {"type": "6lowpan", "stack": "bare", "server": "local"},
    "security": {"key_exchange": "ecdhe-ecdsa", "authentication": "mutual"},
    "traffic": {"reading": {"every": "1 h", "payload": "32 B"}},
}


def openssl(*arguments, folder):
    command = [recent_openssl(), *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=PATIENCE_S)


@pytest.fixture(scope="module")
def credentials(tmp_path_factory):
    """Gives a function that issues certificates with the fields of our firmware's."""

    @cache
    def issued(signature, padding_bytes=0):
        folder = tmp_path_factory.mktemp(signature)
        key = ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"] if signature == ECDSA else [signature]
        leaf = ["-CA", "authority.pem", "-CAkey", "authority.key"]
        leaf += ["-addext", "basicConstraints=CA:FALSE"]
        leaf += ["-addext", f"nsComment={'x' * padding_bytes}"] if padding_bytes else []
        for owner, name, fields in (
            ("authority", "Example CA", ["-addext", "basicConstraints=CA:TRUE"]),
            ("server", "server.example", leaf),
            ("device", "device-0001", leaf),
        ):
            files = ["-config", "/dev/null", "-keyout", f"{owner}.key", "-out", f"{owner}.pem"]
            request = ["-x509", "-newkey", *key, "-nodes", "-subj", f"/CN={name}"]
            openssl("req", *request, "-set_serial", "2", *fields, *files, folder=folder)
        return folder

    return issued


def certificate_bytes(folder, owner):
    return len(ssl.PEM_cert_to_DER_cert((folder / f"{owner}.pem").read_text()))


def handshakes(**security):
    """Gives the exchanges of a scenario's full handshake, and those of any resumed one."""
    protocol = "mqtt" if security["type"] == "tls1.3" else "coap"
    settings = {**NO_ENGINES, "protocol.type": protocol, "security": security}
    scenario = cipherwatt.load(SENSOR, set=settings)._resolved
    stack = protocol_stack(scenario.settings, Connection(536, 16 << 10))
    with RunningEngines(scenario) as engines:
        crypto = Workspace(scenario, ParameterSamples(1), engines).crypto
        priced = list(handshakes_of(scenario, crypto, play_lossless=None))
    openings = (stack.opening(each.flights, [0.0] * len(each.computing)) for each in priced)
    return [[part.exchange for part in (each, stack.end_of_opening()) if part] for each in openings]


def sizes_of(exchanges):
    return [sum(each.size(upward=upward) for each in exchanges) for upward in (True, False)]


def require_agreement(case, ours, theirs):
    print(f"\n{case}: ours {sum(ours)} B {ours}, theirs {sum(theirs)} B {theirs}")
    assert sum(ours) == pytest.approx(sum(theirs), rel=WITHIN)
    # A peer's own choice of an extension or two weighs more in a short direction.
    assert ours == pytest.approx(theirs, rel=WITHIN, abs=24)


def algorithms(group, signature=ECDSA):
    chosen = {"curve": group} if group in ("x25519", "secp256r1") else {"key_share": group}
    return chosen if signature == ECDSA else {**chosen, "signature": signature}


@pytest.mark.parametrize("signature", SIGNATURES.names())
def test_our_certificates_have_the_size_of_openssls(signature, credentials):
    ours, folder = SIGNATURES.find(signature).entry, credentials(signature)
    theirs = [certificate_bytes(folder, owner) for owner in ("server", "device")]
    assert [ours.certificate, ours.device_certificate] == theirs


# TLS 1.3


@contextlib.contextmanager
def openssl_server(folder, group, signature, *, mutual, tickets=0):
    """Gives a function that connects a client, and returns the bytes that each end then sent."""
    terms = ["-tls1_3", "-ciphersuites", "TLS_AES_128_GCM_SHA256", "-no_middlebox"]
    terms += ["-groups", group.replace("-", ""), "-record_padding", "16"]
    terms += ["-sigalgs", signature.replace("-", "").replace(ECDSA, "ecdsa_secp256r1_sha256")]
    terms += ["-no_rx_cert_comp", "-no_tx_cert_comp", "-no_etm", "-no_ems", "-no_ticket"]
    terms += ["-verifyCAfile", folder / "authority.pem"]

    def own(name):
        return ["-cert", folder / f"{name}.pem", "-key", folder / f"{name}.key"]

    port = free_port(TCP)
    serving = ["-accept", f"{HOST}:{port}", "-num_tickets", tickets, *own("server")]
    serving += ["-Verify", 1, "-verify_return_error"] if mutual else []

    def connect(*options):
        with bound(TCP) as listener, socket.create_connection((HOST, port), PATIENCE_S) as far:
            listener.listen()
            options += ("-connect", f"{HOST}:{port_of(listener)}", "-noservername", *own("device"))
            with (
                started(recent_openssl(), "s_client", *options, *terms) as client,
                listener.accept()[0] as near,
            ):
                relay = Relay(near, far)
                # After a line each way, nothing of the handshake is still to come.
                assert relay.carry(LINE_UP, client, server)
                assert relay.carry(LINE_DOWN, server, client)
                line = records.record(LINE_UP, "tls1.3", "aes-128-gcm", records.Framing(pad_to=16))
                client.stdin.close()
                # It saves its session as it ends, and the server's cache wants an orderly end.
                sizes = [relay.sent_bytes[each] - len(line) for each in (near, far)]
                relay.until_closed()
                return sizes

    with started(recent_openssl(), "s_server", *serving, *terms) as server:
        read_until(server, b"ACCEPT")
        yield connect


def tls_sizes_of(exchanges):
    """Leaves out MQTT's CONNECT and its answer."""
    framings = (records.Framing(pad_to=16), records.BARE)
    return [
        size - len(records.record(packet, "tls1.3", "aes-128-gcm", framing))
        for size, packet, framing in zip(
            sizes_of(exchanges), mqtt.connect(60), framings, strict=True
        )
    ]


@pytest.mark.parametrize(
    ("group", "signature", "authentication"),
    [
        ("secp256r1", ECDSA, "mutual"),
        ("x25519mlkem768", ECDSA, "server"),
        ("x25519mlkem768", ECDSA, "mutual"),
        ("x25519mlkem768", "ml-dsa-44", "server"),
        ("x25519", "ml-dsa-44", "server"),
        ("ml-kem-512", "ml-dsa-44", "server"),
        ("ml-kem-768", "ml-dsa-44", "mutual"),
        ("ml-kem-1024", "ml-dsa-65", "mutual"),
    ],
)
def test_openssls_handshake_has_our_size(group, signature, authentication, credentials):
    mutual = authentication == "mutual"
    with openssl_server(credentials(signature), group, signature, mutual=mutual) as connect:
        # One in four signatures of ECDSA has a byte more than ours, which the padding makes 16.
        theirs = min((connect() for _ in range(5 if group == "secp256r1" else 1)), key=sum)
    chosen = algorithms(group, signature)
    [ours] = handshakes(
        type="tls1.3", cipher="aes-128-gcm", authentication=authentication, **chosen
    )
    require_agreement(f"TLS {group} {signature} {authentication}", tls_sizes_of(ours), theirs)


def test_openssls_tickets_and_resumption_have_our_size(credentials, tmp_path):
    terms, saved = ("x25519mlkem768", "ml-dsa-44"), tmp_path / "session.pem"
    with openssl_server(credentials(terms[1]), *terms, mutual=True, tickets=1) as connect:
        theirs = [connect("-sess_out", saved), connect("-sess_in", saved)]
    # A server that keeps its sessions issues the ID of one as its ticket.
    resuming = {"resumption": True, "ticket": "32 B"}
    ours = handshakes(type="tls1.3", cipher="aes-128-gcm", **resuming, **algorithms(*terms))
    for case, exchanges, sizes in zip(("with a ticket", "resumed"), ours, theirs, strict=True):
        require_agreement(f"TLS {case}", tls_sizes_of(exchanges), sizes)


# DTLS 1.3


def wolfssl_peers(folder, **terms):
    terms = wolfssl.Terms(folder, connection_id=CONNECTION_ID, **terms)
    return wolfssl.Peer(terms, is_device=True), wolfssl.Peer(terms, is_device=False)


def dtls_handshakes(**security):
    return handshakes(type="dtls1.3", connection_id=True, **security)


def sent_each_way(log):
    return [sum(len(s.datagram) for s in log if s.upward == upward) for upward in (True, False)]


@pytest.mark.parametrize(
    ("group", "authentication", "cookie", "cipher"),
    [
        ("secp256r1", "mutual", True, "aes-128-ccm-8"),
        ("secp256r1", "server", False, "aes-128-ccm-8"),
        ("x25519", "mutual", True, "aes-128-gcm"),
        # The first hello has room for this key share, and so the device sends it twice.
        ("ml-kem-512", "mutual", True, "aes-128-ccm-8"),
        # These wait for the second hello, which comes in fragments.
        ("ml-kem-768", "mutual", True, "aes-128-ccm-8"),
        ("ml-kem-1024", "mutual", True, "aes-128-ccm-8"),
    ],
)
def test_wolfssls_handshake_has_our_size(group, authentication, cookie, cipher, credentials):
    terms = {"cookie": cookie, "cipher": cipher}
    peers = wolfssl_peers(
        credentials(ECDSA), group=group, mutual=authentication == "mutual", **terms
    )
    log = wolfssl.shake_hands(*peers)
    [ours] = dtls_handshakes(authentication=authentication, **terms, **algorithms(group))
    require_agreement(f"DTLS {group} {authentication} {terms}", sizes_of(ours), sent_each_way(log))

    flights = ours[0].flights
    times_s = sorted({each.time_s for each in log})
    assert len(flights) == len(times_s)
    for hello, time_s in zip(flights[: 3 if cookie else 1], times_s, strict=False):
        assert len(hello.datagrams) == sum(1 for each in log if each.time_s == time_s)


@pytest.mark.parametrize("cipher", wolfssl.CIPHERS)
def test_wolfssls_records_have_our_headers_and_sizes(cipher, credentials):
    device, server = wolfssl_peers(credentials(ECDSA), cipher=cipher)
    wolfssl.shake_hands(device, server)
    for peer, framing in ((device, records.Framing(CONNECTION_ID)), (server, records.BARE)):
        for size in (8, 48, 1000):
            [theirs] = peer.write(bytes(size))
            ours = records.record(bytes(size), "dtls1.3", cipher, framing)
            # The sequence number that follows is encrypted.
            clear = 1 + len(framing.connection_id)
            assert (len(ours), ours[:clear]) == (len(theirs), theirs[:clear])


def test_wolfssls_tickets_and_resumption_have_our_size(credentials):
    device, server = wolfssl_peers(credentials(ECDSA), tickets=True)
    full = sent_each_way(wolfssl.shake_hands(device, server))
    device.connect_anew(device.session)
    server.connect_anew()
    log = wolfssl.shake_hands(device, server)
    assert device.is_resumed
    # This wolfSSL puts a session ID into both hellos of each peer, where RFC 9147 (5.3) has none.
    session_id_bytes = log[0].datagram[records.DTLS_HEADER_BYTES + 12 + 2 + 32]
    resumed = [size - 2 * session_id_bytes for size in sent_each_way(log)]
    ours = dtls_handshakes(resumption=True, ticket="142 B")
    require_agreement("DTLS with a ticket", sizes_of(ours[0]), full)
    require_agreement("DTLS resumed", sizes_of(ours[1]), resumed)


@pytest.fixture(scope="module")
def long_flights(credentials):
    """Gives certificates as long as ML-DSA's, and our handshake with them."""
    folder = credentials(ECDSA, padding_bytes=3600)
    chains = {owner: f"{certificate_bytes(folder, owner)} B" for owner in ("device", "server")}
    # wolfSSL keeps its timer of 1 s, however long the flights are.
    [ours] = dtls_handshakes(
        key_share="ml-kem-768", certificates={**chains, "depth": 1}, handshake={"timeout": "1 s"}
    )
    return folder, ours


def test_wolfssls_long_flights_have_our_size(long_flights):
    folder, ours = long_flights
    log = wolfssl.shake_hands(*wolfssl_peers(folder, group="ml-kem-768"))
    require_agreement("DTLS with long certificates", sizes_of(ours), sent_each_way(log))


# wolfSSL starts each long message in a new datagram, so the same one has another number there.
@pytest.mark.parametrize(("their_number", "our_number"), [(7, 7), (13, 11)], ids=["down", "up"])
def test_a_lost_datagram_is_acknowledged_and_resent_as_by_wolfssl(
    their_number, our_number, long_flights, monkeypatch
):
    folder, [exchange] = long_flights
    whole, lossy = (
        wolfssl.shake_hands(*wolfssl_peers(folder, group="ml-kem-768"), is_lost)
        for is_lost in (lambda number: False, lambda number: number == their_number)
    )

    sent, send = {}, Route.send

    def noting(route, size, *rest):
        sent.setdefault(route, []).append(size)
        send(route, size, *rest)

    monkeypatch.setattr(Route, "send", noting)
    with AnalyticEngine() as engine:
        channel = Channel("wifi", delay_s=0.05)
        played = (replace(exchange, drops=drops) for drops in ((), (our_number,)))
        ours = [engine._play(each, channel, "")[0].mean for each in played]
    sizes = list(sent.values())

    # One ACK, and the one datagram again, after a quarter of the timeout and a round trip.
    assert len(sizes[-1]) - len(sizes[0]) == len(lossy) - len(whole) == 2
    their_bytes = sum(sent_each_way(lossy)) - sum(sent_each_way(whole))
    assert sum(sizes[-1]) - sum(sizes[0]) == pytest.approx(their_bytes, rel=0.1)
    their_delay_s = lossy[-1].time_s - whole[-1].time_s
    assert ours[1].latency_s - ours[0].latency_s == pytest.approx(their_delay_s, abs=0.01)
