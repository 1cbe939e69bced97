"""Our bytes beside those of aiocoap, lakers, Mosquitto, OpenSSL and tshark, on loopback."""

import asyncio
import contextlib
import itertools
import json
import socket
import ssl
import struct
import subprocess
import threading
from dataclasses import replace

import aiocoap
import aiocoap.oscore
import aiocoap.resource
import lakers
import pytest
from aiocoap.message import Direction
from loopback import (
    HOST,
    PATIENCE_S,
    TCP,
    UDP,
    Relay,
    bound,
    free_port,
    port_of,
    read_until,
    running,
)
from programs import program

from cipherwatt.build.computing.composed_traces import flights_of
from cipherwatt.firmware import handshake_names
from cipherwatt.model.work import CIPHERS
from cipherwatt.protocols import coap, handshakes, mqtt, oscore, records
from cipherwatt.protocols.edhoc import Edhoc
from cipherwatt.protocols.security_settings import Security


def receive(sock, size):
    data = b""
    while len(data) < size and (more := sock.recv(size - len(data))):
        data += more
    return data


# CoAP


class Sized(aiocoap.resource.Resource):
    size = 0

    async def render_post(self, request):
        return aiocoap.Message(code=aiocoap.CHANGED, payload=bytes(self.size))

    async def render_get(self, request):
        return aiocoap.Message(code=aiocoap.CONTENT, payload=bytes(self.size))


@contextlib.contextmanager
def in_background():
    """Gives a function that starts a coroutine on an event loop of its own."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield lambda coroutine: asyncio.run_coroutine_threadsafe(coroutine, loop)
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


@contextlib.contextmanager
def aiocoap_endpoint(response_bytes=0):
    resource, site, port = Sized(), aiocoap.resource.Site(), free_port(UDP)
    resource.size = response_bytes
    for path in "rf":
        site.add_resource([path], resource)
    with in_background() as start:
        context = start(
            aiocoap.Context.create_server_context(
                site, (HOST, port), transports=["simplesocketserver"]
            )
        ).result(PATIENCE_S)
        try:
            yield port, context, start
        finally:
            start(context.shutdown()).result(PATIENCE_S)


def anonymous(datagram):
    """With our token, and no message ID. Each peer chooses its own."""
    token_bytes = datagram[0] & 0x0F
    token = coap.CoapMessage.token
    return (
        bytes([datagram[0] & 0xF0 | len(token), datagram[1]]) + token + datagram[4 + token_bytes :]
    )


# Each has one block or none between its first and its last, so that no round trip repeats.
TRANSFERS = [
    (32, 0, 1024, True),
    (32, 5, 1024, True),
    (1024, 1024, 1024, True),
    (32, 5, 1024, False),
    (1500, 5, 1024, True),
    (32, 3000, 1024, True),
    (1500, 3000, 1024, True),
]


@pytest.mark.parametrize("transfer", [*TRANSFERS, (100, 0, 64, True)])
def test_an_aiocoap_server_answers_as_we_say(transfer):
    with aiocoap_endpoint(transfer[1]) as (port, _, _), bound(UDP) as device:
        for number, trip in enumerate(coap.transfer(*transfer)):
            device.sendto(replace(trip.request, message_id=number).encode(), (HOST, port))
            assert anonymous(device.recv(2048)) == anonymous(trip.response.encode())


def test_an_aiocoap_server_does_not_answer_a_report_that_wants_no_response():
    (silent,), (answered,) = coap.transfer(32, 0, confirmable=False), coap.transfer(32, 0)
    assert silent.response is None
    with aiocoap_endpoint() as (port, _, _), bound(UDP) as device:
        device.sendto(replace(silent.request, token=b"no", message_id=9).encode(), (HOST, port))
        device.sendto(answered.request.encode(), (HOST, port))
        assert device.recv(2048) == answered.response.encode()


@pytest.mark.parametrize(("image", "block"), [(100 << 10, 1024), (4096, 64)])
def test_an_aiocoap_server_gives_a_block_of_an_image_as_we_say(image, block):
    first, middle = coap.download(2 * block, block), coap.download(image, block)
    with aiocoap_endpoint(image) as (port, _, _), bound(UDP) as device:
        for number, trip in enumerate((first, middle)):
            device.sendto(replace(trip.request, message_id=number).encode(), (HOST, port))
            assert anonymous(device.recv(2048)) == anonymous(trip.response.encode())


@pytest.mark.parametrize("transfer", TRANSFERS)
def test_an_aiocoap_client_asks_as_we_say(transfer):
    payload_bytes, response_bytes, _, confirmable = transfer

    async def post(context, port):
        tuning = aiocoap.Reliable() if confirmable else aiocoap.Unreliable()
        request = aiocoap.Message(
            code=aiocoap.POST,
            uri=f"coap://{HOST}:{port}/r",
            payload=bytes(payload_bytes),
            transport_tuning=tuning,
        )
        return await context.request(request).response

    with aiocoap_endpoint() as (_, context, start), bound(UDP) as server:
        outcome = start(post(context, port_of(server)))
        for trip in coap.transfer(*transfer):
            datagram, client = server.recvfrom(2048)
            heard = aiocoap.Message.decode(datagram)
            answer = replace(trip.response, token=heard.token, message_id=heard.mid)
            server.sendto(answer.encode(), client)
            # It announces the whole size with the first block, which RFC 7959 leaves optional.
            size1 = b"\xd2\x14" + payload_bytes.to_bytes(2, "big")
            assert anonymous(datagram).replace(size1, b"") == anonymous(trip.request.encode())
        assert len(outcome.result(PATIENCE_S).payload) == response_bytes


def security_context(folder, cipher, sender, recipient):
    folder.mkdir()
    settings = {"sender-id_hex": sender.hex(), "recipient-id_hex": recipient.hex()}
    settings |= {"algorithm": oscore.CIPHERS[cipher], "secret_hex": "01" * 16}
    (folder / "settings.json").write_text(json.dumps(settings))
    context = aiocoap.oscore.FilesystemSecurityContext(str(folder))
    context.sender_sequence_number = int.from_bytes(oscore.PARTIAL_IV, "big")
    context.sequence_number_persisted = context.sender_sequence_number
    return context


@pytest.mark.parametrize("cipher", CIPHERS)
def test_aiocoaps_oscore_has_our_sizes(cipher, tmp_path):
    device = security_context(tmp_path / "device", cipher, oscore.KID, b"\x02")
    server = security_context(tmp_path / "server", cipher, b"\x02", oscore.KID)

    def protected(context, ours, request_id=None):
        plain = aiocoap.Message.decode(ours.encode())
        plain.direction = Direction.OUTGOING
        theirs, request_id = context.protect(plain, request_id)
        theirs.mtype, theirs.mid, theirs.token = plain.mtype, plain.mid, plain.token
        datagram, expected = theirs.encode(), oscore.protect(ours, cipher).encode()
        assert (len(datagram), datagram[:8]) == (len(expected), expected[:8])
        assert len(theirs.payload) == oscore.plaintext_bytes(ours) + records.TAG_BYTES[cipher]
        return aiocoap.Message.decode(datagram)

    trips = [trip for transfer in TRANSFERS for trip in coap.transfer(*transfer)]
    for trip in [*trips, *coap.transfer(32, 0, confirmable=False), coap.download(100 << 10)]:
        _, request_id = server.unprotect(protected(device, trip.request))
        if trip.response:
            protected(server, trip.response, request_id)


def credential(kid):
    """A private key, and a CWT Claims Set with its public key. EDHOC needs only the x of that."""
    private, x = lakers.p256_generate_key_pair()
    cose_key = (
        b"\xa5\x01\x02\x02\x41" + kid + b"\x20\x01\x21\x58\x20" + x + b"\x22\x58\x20" + bytes(32)
    )
    return private, lakers.Credential(b"\xa2\x02\x61n\x08\xa1\x01" + cose_key)


def test_lakers_edhoc_has_our_sizes():
    (i, cred_i), (r, cred_r) = credential(b"\x2b"), credential(b"\x32")
    device, server = lakers.EdhocInitiator(), lakers.EdhocResponder(r, cred_r)
    by_kid = lakers.CredentialTransfer.ByReference
    first = device.prepare_message_1(c_i=b"\x37")
    server.process_message_1(first)
    second = server.prepare_message_2(by_kid, c_r=b"\x27")
    device.parse_message_2(second)
    device.verify_message_2(i, cred_i, cred_r)
    third, _ = device.prepare_message_3(by_kid)
    ours = Edhoc.of_settings(Security(type="oscore", key_exchange="edhoc")).messages()
    assert [(len(m), m[0]) for m in (first, second, third)] == [(len(m), m[0]) for m in ours]
    assert first[:4] == ours[0][:4]


# MQTT


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    port, settings = free_port(TCP), tmp_path_factory.mktemp("mosquitto") / "mosquitto.conf"
    settings.write_text(f"listener {port} {HOST}\nallow_anonymous true\n")
    with running("mosquitto", "-c", settings) as child:
        read_until(child, b" running")
        yield HOST, port


def play(sock, turns, *, first):
    for index, packet in enumerate(turns):
        if (index % 2 == 0) == first:
            sock.sendall(packet)
        else:
            assert receive(sock, len(packet)) == packet


@pytest.mark.parametrize("size", [0, 32, 200, 20000])
@pytest.mark.parametrize("qos", range(3))
def test_mosquitto_answers_as_we_say(broker, size, qos):
    with socket.create_connection(broker, PATIENCE_S) as device:
        for turns in (mqtt.connect(60), mqtt.publish(size, qos), mqtt.ping(), mqtt.disconnect()):
            play(device, turns, first=True)
        assert device.recv(1) == b""


@pytest.mark.parametrize("qos", range(3))
def test_mosquitto_delivers_as_we_say(broker, qos):
    with socket.create_connection(broker, PATIENCE_S) as device:
        play(device, mqtt.connect(float("inf")) + mqtt.subscribe(qos), first=True)
        where = ("-h", HOST, "-p", broker[1], "-t", mqtt.TOPIC.decode(), "-q", qos)
        with running("mosquitto_pub", *where, "-s") as publisher:
            publisher.communicate(bytes(300), PATIENCE_S)
        play(device, mqtt.publish(300, qos), first=False)
        play(device, mqtt.ping(), first=True)


@pytest.mark.parametrize("qos", range(3))
def test_mosquitto_pub_publishes_as_we_say(qos):
    with bound(TCP) as listener:
        listener.listen()
        where = ("-h", HOST, "-p", port_of(listener), "-t", mqtt.TOPIC.decode(), "-q", qos)
        who = ("-V", "mqttv311", "-i", mqtt.CLIENT_ID.decode(), "-k", 60)
        with running("mosquitto_pub", *where, *who, "-s") as publisher:
            publisher.stdin.write(bytes(300))
            publisher.stdin.close()
            with listener.accept()[0] as client:
                client.settimeout(PATIENCE_S)
                for turns in (mqtt.connect(60), mqtt.publish(300, qos), mqtt.disconnect()):
                    play(client, turns, first=False)


# TLS and DTLS

OPENSSL_NAMES = {
    "aes-128-ccm-8": ("PSK-AES128-CCM8", "TLS_AES_128_CCM_8_SHA256"),
    "aes-128-ccm": ("PSK-AES128-CCM", "TLS_AES_128_CCM_SHA256"),
    "aes-128-gcm": ("PSK-AES128-GCM-SHA256", "TLS_AES_128_GCM_SHA256"),
    "aes-256-gcm": ("PSK-AES256-GCM-SHA384", "TLS_AES_256_GCM_SHA384"),
    "chacha20-poly1305": ("PSK-CHACHA20-POLY1305", "TLS_CHACHA20_POLY1305_SHA256"),
}


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("openssl") / "server.pem"
    key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", path)
    with running("openssl", "req", "-x509", *key, "-subj", "/CN=test", "-out", path) as child:
        assert child.wait(PATIENCE_S) == 0
    return path


@pytest.mark.parametrize("cipher", CIPHERS)
@pytest.mark.parametrize("protocol", ["dtls1.2", "tls1.2", "tls1.3"])
def test_openssls_records_have_our_sizes(protocol, cipher, certificate):
    kind, (old, new) = UDP if protocol == "dtls1.2" else TCP, OPENSSL_NAMES[cipher]
    # Some versions rank a tag of 8 bytes below their default level of security.
    terms = (
        f"-{protocol.replace('.', '_')}",
        "-cipher",
        f"{old}:@SECLEVEL=0",
        "-ciphersuites",
        new,
    )
    terms += () if protocol == "tls1.3" else ("-psk", "01" * 16)
    port = free_port(kind)
    with contextlib.ExitStack() as stack:
        enter = stack.enter_context
        serving = ("s_server", "-accept", f"{HOST}:{port}", "-cert", certificate)
        server = enter(running("openssl", *serving, *terms))
        read_until(server, b"ACCEPT")
        near, far = enter(bound(kind)), enter(bound(kind))
        far.connect((HOST, port))
        if kind == TCP:
            near.listen()
        client = enter(
            running("openssl", "s_client", "-connect", f"{HOST}:{port_of(near)}", *terms)
        )
        if kind == TCP:
            near = enter(near.accept()[0])
        else:
            near.connect(near.recvfrom(1, socket.MSG_PEEK)[1])
        relay = Relay(near, far)
        # After a line each way, nothing of the handshake is still to come.
        relay.carry(b"hello, server\n", client, server)
        relay.carry(b"hello, client\n", server, client)
        for size, upward in itertools.product((2, 48, 1000), (True, False)):
            text = b"~" * (size - 1) + b"\n"
            theirs = relay.carry(text, *((client, server) if upward else (server, client)))
            ours = records.record(text, protocol, cipher)
            assert (len(theirs), theirs[:5]) == (len(ours), ours[:5])


@pytest.mark.parametrize("protocol", ["tls1.2", "tls1.3"])
def test_openssl_splits_a_long_write_as_we_do(protocol, certificate):
    # Its commands read 8 or 16 KiB at a time, so this uses the library, through Python.
    contexts = [ssl.SSLContext(each) for each in (ssl.PROTOCOL_TLS_CLIENT, ssl.PROTOCOL_TLS_SERVER)]
    contexts[0].load_verify_locations(certificate)
    contexts[0].check_hostname = False
    contexts[0].maximum_version = ssl.TLSVersion[protocol.replace("tls1.", "TLSv1_")]
    contexts[0].set_ciphers("ECDHE-ECDSA-AES256-GCM-SHA384")
    contexts[1].load_cert_chain(certificate)
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    client, server = (
        contexts[0].wrap_bio(down, up),
        contexts[1].wrap_bio(up, down, server_side=True),
    )
    for peer in (client, server) * 3:
        with contextlib.suppress(ssl.SSLWantReadError):
            peer.do_handshake()
    for size in (16384, 16385, 40000):
        client.write(bytes(size))
        assert len(up.read()) == len(records.record(bytes(size), protocol, "aes-256-gcm"))


def packet(payload, kind, upward, client_port, offsets):
    """IPv4 without checksums. `offsets` counts the bytes that each end of TCP has sent."""
    ports = struct.pack("!HH", *(client_port, 5684 if kind == UDP else 443)[:: 1 if upward else -1])
    if kind == UDP:
        segment = ports + struct.pack("!HH", 8 + len(payload), 0) + payload
    else:
        numbers = (offsets[upward], offsets[not upward])
        segment = ports + struct.pack("!IIBBHI", *numbers, 0x50, 0x18, 0xFFFF, 0) + payload
        offsets[upward] += len(payload)
    hosts = (bytes([192, 0, 2, 1]), bytes([192, 0, 2, 2]))[:: 1 if upward else -1]
    head = (0x45, 20 + len(segment), 64, 17 if kind == UDP else 6)
    return struct.pack("!BxH4xBB2x", *head) + b"".join(hosts) + segment


def test_tshark_finds_nothing_malformed(tmp_path):
    capture = struct.pack("<IHH8xII", 0xA1B2C3D4, 2, 4, 65535, 101)
    composed = "ecdhe-ecdsa/secp256r1/mutual/chacha20-poly1305"
    cases = list(
        itertools.product(
            ("dtls1.2", "dtls1.3", "tls1.2", "tls1.3"),
            ("psk", "resumed/secp256r1", "ecdhe-ecdsa/secp256r1/mutual", composed),
            (None, 91, 1500, 16384),
            (False, True),
        )
    )
    for port, (protocol, keys, chain, both) in enumerate(cases, 50000):
        keys = keys.replace("resumed/secp256r1", "resumed") if protocol.endswith("2") else keys
        spec = handshake_names.spec_of(f"handshake/{protocol.replace('dtls1.3', 'tls1.3')}/{keys}")
        has_id = both and protocol.startswith("d")
        framing = records.Framing(b"\xc1\xd0\x01\x01", 16) if has_id else records.BARE
        terms = handshakes.Terms(protocol, spec.cipher, both, framing, chain, chain)
        flights = handshakes.flights(flights_of(spec), terms)
        said = [(index % 2 == 0, each) for index, flight in enumerate(flights) for each in flight]
        for up in (True, False):
            data = records.record(bytes(40), protocol, spec.cipher, framing if up else records.BARE)
            said.append((up, data))
        kind, offsets = UDP if protocol.startswith("d") else TCP, [1, 1]
        for upward, payload in said:
            frame = packet(payload, kind, upward, port, offsets)
            capture += struct.pack("<8xII", len(frame), len(frame)) + frame
    (tmp_path / "handshakes.pcap").write_bytes(capture)
    path, env = program("tshark")
    fields = ("_ws.malformed", "dtls.handshake.type", "tls.handshake.type")
    fields += ("dtls.handshake.certificate_length", "tls.handshake.certificate_length")
    fields += ("dtls.record.connection_id",)
    command = [path, "-n", "-r", tmp_path / "handshakes.pcap", "-T", "fields"]
    command += [part for field in fields for part in ("-e", field)]
    output = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout
    columns = zip(*(line.split("\t") for line in output.splitlines()), strict=True)
    malformed, dtls, tls, dtls_chains, tls_chains, ids = (
        [value for cell in column for value in cell.split(",") if value] for column in columns
    )
    assert malformed == []
    # It did dissect them.
    assert (dtls + tls).count("2") >= len(cases)
    assert set(dtls_chains) == set(tls_chains) == {"298", "301", "91", "1500", "16384"}
    assert set(ids) == {"c1d00101"}
