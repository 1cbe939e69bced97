"""The protocols against their RFCs and against published measurements."""

import math
from dataclasses import replace

import aiocoap
import pytest
from hypothesis import given, strategies as st

from cipherwatt.catalogue.lookup import RADIOS
from cipherwatt.firmware import handshake_names, shipped
from cipherwatt.firmware.engines import ShippedTable
from cipherwatt.firmware.primitives import PRIMITIVES
from cipherwatt.protocols import coap, datagrams, dtls, handshakes, messages, records
from cipherwatt.protocols.edhoc import Edhoc
from cipherwatt.protocols.handshakes import Terms
from cipherwatt.protocols.security_settings import Security
from cipherwatt.support.errors import BadValueError

TABLE = ShippedTable("nrf52840")
CCM_8 = "aes-128-ccm-8"
MUTUAL = "ecdhe-ecdsa/secp256r1/mutual"
SERVER = "ecdhe-ecdsa/secp256r1/server"
UNPADDED_ID = records.Framing(bytes(4))


def trace_of(name):
    name = name.replace("dtls1.3", "tls1.3")
    return TABLE.handshake(handshake_names.spec_of(f"handshake/{name}"))


def flights_of(name, **terms):
    return handshakes.flights(trace_of(name).flights, Terms(name.split("/")[0], CCM_8, **terms))


def sizes(flights):
    return [sum(map(len, flight)) for flight in flights]


@pytest.mark.parametrize(
    ("image", "number", "more", "size"),
    [(100, 0, False, 100), (128 << 10, 63, True, 1024), (16 << 20, 8191, True, 1024)],
)
def test_aiocoap_reads_a_block(image, number, more, size):
    trip = coap.download(image)
    request, response = (aiocoap.Message.decode(m.encode()) for m in (trip.request, trip.response))
    assert (request.code, request.opt.uri_path) == (aiocoap.GET, ("f",))
    assert tuple(request.opt.block2) == (number, False, 6)
    assert (tuple(response.opt.block2), len(response.payload)) == ((number, more, 6), size)


@given(st.integers(0, 9000), st.integers(0, 9000), st.sampled_from([16, 64, 1024]))
def test_blocks_carry_every_byte_once(up, down, block):
    trips = coap.transfer(up, down, block)
    assert sum(len(trip.request.payload) * trip.repeats for trip in trips) == up
    assert sum(len(trip.response.payload) * trip.repeats for trip in trips) == down


@pytest.mark.parametrize(
    ("protocol", "size", "plain", "with_id"),
    [
        ("dtls1.2", 20, 49, 54),
        ("dtls1.3", 20, 34, 38),
        ("dtls1.3", 2, 21, 25),
        ("tls1.3", 2, 16, 16),
    ],
)
def test_only_a_dtls_record_carries_the_connection_id(protocol, size, plain, with_id):
    assert len(records.record(bytes(size), protocol, CCM_8)) == plain
    assert len(records.record(bytes(size), protocol, CCM_8, UNPADDED_ID)) == with_id


@pytest.mark.parametrize("spec", shipped.handshakes(), ids=handshake_names.name_of)
def test_terms_that_ask_for_nothing_change_nothing(spec):
    emulated = TABLE.handshake(spec).flights
    assert handshakes.flights(emulated, Terms(spec.protocol, spec.cipher, spec.cookie)) == emulated


def test_we_pack_and_fragment_as_mbed_tls_does():
    for spec in (each for each in shipped.handshakes() if each.protocol == "dtls1.2"):
        senders = [datagrams.Sender("dtls1.2", spec.cipher, up) for up in (True, False)]
        for index, flight in enumerate(TABLE.handshake(spec).flights):
            assert senders[index % 2].flight(datagrams.contents(flight)) == flight


@pytest.mark.parametrize("protocol", ["dtls1.2", "tls1.2", "tls1.3"])
def test_chains_as_long_as_the_emulated_ones_give_the_emulated_sizes(protocol):
    name = f"{protocol}/{MUTUAL}"
    ours = flights_of(name, device_chain_bytes=298, server_chain_bytes=301)
    assert ours != trace_of(name).flights
    assert sizes(ours) == sizes(trace_of(name).flights)


@pytest.mark.parametrize("protocol", ["dtls1.2", "dtls1.3", "tls1.2", "tls1.3"])
def test_a_chain_that_is_not_sent_costs_nothing(protocol):
    name, psk = f"{protocol}/{SERVER}", f"{protocol}/psk"
    assert flights_of(name, device_chain_bytes=5000) == flights_of(name)
    assert flights_of(psk, server_chain_bytes=5000) == flights_of(psk)


CHAINS = st.integers(1, 16384)


FRAMINGS = st.just(records.BARE) | st.builds(
    records.Framing, st.binary(min_size=1, max_size=32), st.integers(1, 256)
)


@given(st.sampled_from(["dtls1.2", "dtls1.3"]), CHAINS, CHAINS, st.booleans(), FRAMINGS)
def test_datagrams_fit_and_differ(protocol, device, server, cookie, framing):
    chains = {"device_chain_bytes": device, "server_chain_bytes": server}
    flights = flights_of(f"{protocol}/{MUTUAL}", cookie=cookie, framing=framing, **chains)
    every = [datagram for flight in flights for datagram in flight]
    assert all(0 < len(each) <= 1232 for each in every)
    assert len(set(every)) == len(every)
    assert sum(sizes(flights[::2])) > device
    assert sum(sizes(flights[1::2])) > server


@given(CHAINS)
def test_fragments_add_up_to_the_chain(size):
    flight = flights_of(f"dtls1.2/{SERVER}", server_chain_bytes=size)[3]
    certificate = datagrams.contents(flight)[1]
    assert (certificate.kind, len(certificate.body)) == (messages.CERTIFICATE, 3 + 3 + size)


def test_a_connection_id_lengthens_the_hellos_and_the_devices_finished():
    plain, with_id = (
        sizes(flights_of("dtls1.2/psk", framing=each)) for each in (records.BARE, UNPADDED_ID)
    )
    assert [b - a for a, b in zip(plain, with_id, strict=True)] == [5, 0, 5, 9, 5, 0]


def test_dtls_1_3_with_a_pre_shared_key_by_hand():
    hello, server_hello = 13 + 12 + 116 + 1, 13 + 12 + 52
    sealed = 5 + 12 + 1 + 8
    retry, cookie = 13 + 12 + 40 + 6, 4 + 2 + 1 + 32 + 2 + 32
    rest = [server_hello + sealed + 2 + sealed + 32, sealed + 32, 5 + 2 + 16 + 1 + 8]
    assert sizes(flights_of("dtls1.3/psk")) == [hello, *rest]
    with_cookie = [hello, retry + cookie, hello + cookie, *rest]
    assert sizes(flights_of("dtls1.3/psk", cookie=True)) == with_cookie


def test_dtls_1_3_finds_the_emulated_certificate_under_its_padding():
    name = f"dtls1.3/{MUTUAL}"
    exact = flights_of(name, device_chain_bytes=298, server_chain_bytes=301)
    assert sizes(flights_of(name)) == pytest.approx(sizes(exact), abs=8)


@pytest.mark.parametrize(
    ("name", "cookie", "timed"),
    [
        ("dtls1.2/psk", True, "T-TTT-"),
        ("dtls1.2/psk/no-cookie", False, "TTT-"),
        ("dtls1.2/resumed", True, "T-TT-"),
        ("dtls1.2/resumed/no-cookie", False, "TT-"),
        (f"dtls1.3/{MUTUAL}", True, "T-TTT-"),
        ("dtls1.3/resumed/x25519", False, "TTT-"),
    ],
)
def test_every_flight_has_a_timer_but_a_cookie_and_the_last(name, cookie, timed):
    terms = Terms(name.split("/")[0], CCM_8, cookie)
    parts = [float(each.cycles) for each in trace_of(name).work]
    compute_s = handshakes.computing(parts, terms, 0.0)
    exchange = dtls.handshake(flights_of(name, cookie=cookie), compute_s, 1.0)
    assert "".join("T" if flight.timer else "-" for flight in exchange.flights) == timed
    assert all(flight.answers_duplicates for flight in exchange.flights)
    devices = [flight.compute_s for flight in exchange.flights[::2]]
    assert sum(devices) + exchange.final_compute_s == sum(parts)
    assert exchange.port == 5684


def edhoc(curve, cipher, device_chain_bytes, server_chain_bytes):
    security = Security(type="oscore", key_exchange="edhoc", curve=curve, cipher=cipher)
    chains = {"device_chain_bytes": device_chain_bytes, "server_chain_bytes": server_chain_bytes}
    return replace(Edhoc.of_settings(security), **chains)


def test_edhoc_has_the_sizes_of_rfc_9529():
    # Its section 3 offers two suites in the end, which makes message_1 two bytes longer.
    assert list(map(len, edhoc("secp256r1", CCM_8, None, None).messages())) == [37, 45, 19]
    # A chain of 10 B makes an ID_CRED as long as section 2's x5t, where C_R takes a byte more.
    assert list(map(len, edhoc("secp256r1", CCM_8, 10, 10).messages())) == [37, 116 - 1, 90]


@pytest.mark.parametrize(
    ("device", "server", "method", "ecdh", "sign", "verify"),
    [
        (None, None, 3, 4, 0, 0),
        (500, 500, 0, 2, 1, 2),
        (500, None, 1, 3, 1, 0),
        (None, 500, 2, 3, 0, 2),
    ],
)
def test_edhoc_counts_its_public_key_operations(device, server, method, ecdh, sign, verify):
    terms = ("secp256r1", CCM_8, device, server)
    names = [name for part in edhoc(*terms).computing() for name, *_ in part]
    counts = [names.count(f"{verb}/secp256r1") for verb in ("ecdh", "ecdsa-sign", "ecdsa-verify")]
    assert (edhoc(*terms).messages()[0][0], counts) == (method, [ecdh, sign, verify])


@pytest.mark.parametrize(
    ("curve", "cipher", "chain"),
    [("x25519", CCM_8, None), ("x25519", "aes-128-gcm", 400), ("secp384r1", "aes-256-gcm", 400)],
)
def test_edhoc_computes_with_operations_that_are_measured(curve, cipher, chain):
    parts = edhoc(curve, cipher, chain, chain).computing()
    assert {name for part in parts for name, *_ in part} <= set(PRIMITIVES)


def test_edhoc_sends_long_chains_in_blocks():
    terms = ("secp256r1", CCM_8, 3000, 5000)
    first, second, third = map(len, edhoc(*terms).messages())
    trips = edhoc(*terms).round_trips()
    assert sum(trip.repeats for trip in trips) == 5 + 4
    assert sum(len(trip.request.payload) * trip.repeats for trip in trips) == first + third + 2
    assert sum(len(trip.response.payload) * trip.repeats for trip in trips) == second


@pytest.mark.parametrize(
    ("curve", "cipher", "chain", "problem"),
    [
        ("secp384r1", CCM_8, None, "no cipher suite"),
        ("secp256r1", "aes-128-ccm", None, "no cipher suite"),
        ("x25519", CCM_8, 400, "EdDSA"),
    ],
)
def test_edhoc_refuses_what_it_cannot_price(curve, cipher, chain, problem):
    with pytest.raises(BadValueError, match=problem) as caught:
        edhoc(curve, cipher, chain, chain).round_trips()
    assert "secp256r1 with aes-128-ccm-8" in caught.value.fix


def frames(datagram_bytes):
    """Of IEEE 802.15.4, with our 6LoWPAN link's headers."""
    return 1 if datagram_bytes <= 86 else 1 + math.ceil((datagram_bytes - 80) / 104)


# Measured between two nRF52840s: geonnave/edhoc-dtls-comparison, analysis/comparison.ipynb.
def test_edhoc_beside_its_measurement():
    trips = edhoc("secp256r1", CCM_8, None, None).round_trips()
    sent = [message for trip in trips for message in (trip.request, trip.response)]
    assert sum(len(message.payload) for message in sent) == 103
    assert sum(frames(len(message.encode())) for message in sent) == 4
    assert sum(len(message.encode()) for message in sent) == pytest.approx(103 + 66, rel=0.02)


@pytest.mark.parametrize(
    ("keys", "chain", "their_bytes", "their_records", "their_frames"),
    [
        (SERVER, 91, 1228, 10, 18),
        (MUTUAL, 91, 1558, 13, 23),
        (SERVER, 852, 1961, 10, 26),
        (MUTUAL, 852, 3049, 13, 39),
    ],
)
def test_dtls_1_3_beside_its_measurement(keys, chain, their_bytes, their_records, their_frames):
    flights = flights_of(
        f"dtls1.3/{keys}", cookie=True, device_chain_bytes=chain, server_chain_bytes=chain
    )
    assert 0.89 * their_bytes < sum(sizes(flights)) < their_bytes
    sent = [datagram for flight in flights for datagram in flight]
    assert 0.69 * their_frames < sum(frames(len(each)) for each in sent) < their_frames
    # They send each record alone, with 88 B of it in the first frame and 96 B in the others.
    alone = [size for datagram in sent for size in dtls13_record_sizes(datagram)]
    as_theirs = sum(1 if size <= 95 else 1 + math.ceil((size - 88) / 96) for size in alone)
    assert len(alone) == pytest.approx(their_records, abs=1)
    assert as_theirs == pytest.approx(their_frames, abs=1)


def dtls13_record_sizes(datagram):
    while datagram:
        end = messages.after_vector(datagram, 11 if datagram[0] == records.HANDSHAKE else 3, 2)
        yield end
        datagram = datagram[end:]


@pytest.mark.parametrize("name", RADIOS.names())
def test_a_radios_levels_agree_with_its_tx_current(name):
    radio = RADIOS.find(name).entry
    currents = {level.power: level.current.value for level in radio.tx_levels or ()}
    assert radio.tx_power is not None
    if radio.tx_power in currents:
        assert currents[radio.tx_power] == radio.tx_current.value
