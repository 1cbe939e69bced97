"""Builds the ns-3 worker and the firmware, and runs the demo and the checks.

`cipherwatt setup` calls `configure build` with the paths of what it has installed, from a
checkout or from the copy of this file in the wheel.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from waflib import Errors, Logs

WARNINGS = ["-Wall", "-Wextra", "-Werror"]
NS3_MODULES = "core network internet mobility propagation spectrum lr-wpan sixlowpan wifi"
NS3_MODULES += " traffic-control"
THUMB = ["-mthumb", "-mfloat-abi=soft"]
# What each configuration of emulation/firmware/tls_config.h needs from the library.
MBEDTLS_ALWAYS = """
    aes asn1parse asn1write bignum bignum_core ccm chacha20 chachapoly cipher cipher_wrap
    constant_time ctr_drbg ecdh ecdsa ecp ecp_curves gcm md oid pk pk_ecc pk_wrap pkparse
    platform_util poly1305 sha256 ssl_ciphersuites ssl_msg ssl_tls x509 x509_crt
"""
MBEDTLS_WITH = {
    "IMAGE_FULL": "dhm rsa rsa_alt_helpers sha512",
    "IMAGE_TLS13": """
        pkwrite psa_crypto psa_crypto_aead psa_crypto_cipher psa_crypto_client
        psa_crypto_driver_wrappers_no_static psa_crypto_ecp psa_crypto_ffdh psa_crypto_hash
        psa_crypto_mac psa_crypto_random psa_crypto_rsa psa_crypto_slot_management psa_util
        ssl_tls13_client ssl_tls13_generic ssl_tls13_keys
    """,
    "CIPHERWATT_PEER": """
        ssl_cache ssl_cookie ssl_ticket ssl_tls12_server ssl_tls13_server x509_create x509write
        x509write_crt
    """,
}
MBEDTLS_DEVICE = "ssl_client ssl_tls12_client"
# cipherwatt/firmware/suites.py chooses among these images and credentials.
IMAGES = {"small": [], "full": ["IMAGE_FULL"], "tls13": ["IMAGE_FULL", "IMAGE_TLS13"]}
CREDENTIALS = "rsa4096 rsa2048 secp224r1 secp256r1 secp384r1 secp521r1"
ALGORITHMS_MBEDTLS = "aes ctr_drbg hmac_drbg md platform_util sha256"
GENERAL = """
    knuth_lcg minimal_standard xorshift32 xorshift64star xoroshiro128plus mersenne_twister tinymt
    lfsr15 lfsr63 residue
"""
SECURE = "sha256prng hash_drbg chacha20_drng ctr_drbg hmac_drbg"
# Each is linked alone from these symbols, to show the memory that it needs.
PARTS = {
    **{name: f"{name} general_fill" for name in GENERAL.split()},
    **{name: name for name in SECURE.split()},
    **{
        f"pkdf_{name}": f"{name} pkdf_setup pkdf_derive"
        for name in ("lfsr15", "lfsr63", "mersenne_twister", "residue")
    },
    "fortuna": "fortuna fortuna_add_event",
    "entropy_pool": """
        entropy_init entropy_add_bits entropy_add_time entropy_add_trusted entropy_generate
    """,
    "sram_puf": "sram_puf_seed",
    "hkdf": "hkdf_extract hkdf_expand",
    "grain_128aead": "grain_seal grain_open",
    "ascon_aead128": "ascon_seal ascon_open",
}
LMS_MBEDTLS = "lmots lms platform_util psa_crypto psa_crypto_hash psa_util sha256"
# The function that each operation calls, in mlkem-native and in mldsa-native.
ML_KEM_CALLS = {"keygen": "keypair_derand", "encapsulate": "enc_derand", "decapsulate": "dec"}
ML_DSA_CALLS = {
    "keygen": "keypair_internal",
    "sign": "signature_internal",
    "verify": "verify_internal",
}
# The family, the parameter set, and the ending of the operations' names.
SCHEMES = [
    *(("ml_kem", size, "") for size in (512, 768, 1024)),
    *(("ml_dsa", size, ending) for ending in ("", "_low_ram") for size in (44, 65)),
]


def options(context):
    context.load("compiler_c compiler_cxx")
    context.add_option("--ns3", help="the ns3 folder of the ns-3 wheel: builds the worker")
    context.add_option("--mbedtls", help="the Mbed TLS 3.6 source: builds the firmware")
    context.add_option("--aws-lc", help="the source of the crate aws-lc-sys, for the firmware")
    context.add_option("--arm-gcc", help="arm-none-eabi-gcc, for the firmware")


def configure(context):
    chosen = context.options
    if not chosen.ns3 and not chosen.mbedtls:
        context.fatal("Nothing to build. `./waf setup` installs the engines and builds for them.")
    context.env.NS3 = chosen.ns3
    context.env.MBEDTLS = chosen.mbedtls
    if chosen.ns3:
        context.load("compiler_cxx")
    if chosen.mbedtls:
        context.load("compiler_c")
        context.setenv("arm")
        context.env.MBEDTLS = chosen.mbedtls
        context.env.AWS_LC = chosen.aws_lc
        for variable in ("CC", "AR"):
            context.environ.pop(variable, None)
        context.env.CC = [chosen.arm_gcc]
        context.env.AR = [chosen.arm_gcc.removesuffix("gcc") + "ar"]
        context.load("gcc")
        # The flags of the host's compiler must not change the cycles of the firmware.
        context.env.CFLAGS = [*THUMB, "-Os", "-ffunction-sections", "-fdata-sections"]
        context.env.LINKFLAGS = [*THUMB, "-nostartfiles", "-Wl,--gc-sections"]
        context.env.CPPFLAGS = context.env.LDFLAGS = []
        context.env.SHLIB_MARKER = context.env.STLIB_MARKER = []


def build(context):
    if context.env.NS3:
        build_worker(context)
    if context.env.MBEDTLS:
        build_peer(context)
        build_host_algorithms(context)
        build_firmware(context)
        build_reference(context)


def build_worker(context):
    libraries = os.path.join(context.env.NS3, "lib64")
    context.program(
        target="worker",
        source=context.path.ant_glob("models/ns3/*.cc"),
        # The wheel was built with both, and they change what its headers declare.
        defines=["NS3_LOG_ENABLE", "NS3_ASSERT_ENABLE"],
        cxxflags=["-std=c++20", "-O1", *WARNINGS, "-isystem", f"{context.env.NS3}/include"],
        lib=[f"ns3.44-{module}" for module in NS3_MODULES.split()],
        libpath=[libraries],
        rpath=[libraries],
    )


def with_mbedtls(context, env, name, switches, sources, modules=""):
    """Compiles the library and our `sources`. Returns the arguments of a program using both."""
    root = context.root.find_dir(env.MBEDTLS)
    shared = {
        "includes": ["emulation/firmware", root.find_dir("include")],
        "defines": ['MBEDTLS_CONFIG_FILE="tls_config.h"', *switches],
    }
    ours = {**shared, "cflags": ["-std=c11", *WARNINGS]}
    modules = " ".join([MBEDTLS_ALWAYS, modules, *(MBEDTLS_WITH[each] for each in switches)])
    library = [root.find_node(f"library/{module}.c") for module in modules.split()]
    # A module that a point release lacks is part of another there.
    library = [node for node in library if node]
    context.objects(target=f"{name}-mbedtls", source=library, env=env.derive(), **shared)
    context.objects(target=f"{name}-ours", source=sources, env=env.derive(), **ours)
    return {**ours, "use": [f"{name}-ours", f"{name}-mbedtls"]}


def build_firmware(context):
    from cipherwatt.firmware.chips import EMULATED_CHIPS

    chips = {name: EMULATED_CHIPS.find(name).entry for name in EMULATED_CHIPS.names()}
    sources = context.path.ant_glob("emulation/firmware/*.c", excl="**/trng_*.c")
    for core in sorted({chip.compiled_for for chip in chips.values()}):
        env = context.all_envs["arm"].derive()
        for variable in ("CFLAGS", "LINKFLAGS"):
            env.prepend_value(variable, [f"-mcpu={core}"])
        for image, switches in IMAGES.items():
            name = f"{core}-{image}"
            arguments = with_mbedtls(context, env, name, switches, sources, MBEDTLS_DEVICE)
            for name, chip in chips.items():
                if chip.compiled_for == core:
                    context.program(
                        target=f"{name}-{image}.elf",
                        source=f"emulation/firmware/trng_{name if chip.rng else 'from_host'}.c",
                        env=env.derive(),
                        linkflags=layout_flags(context, chip.flash_start),
                        **arguments,
                    )
        same_core = {name: chip for name, chip in chips.items() if chip.compiled_for == core}
        build_device_algorithms(context, env, core, same_core)
        build_post_quantum(context, env, core, same_core)
    flags = " ".join(context.all_envs["arm"].CFLAGS)
    context.path.get_bld().make_node("firmware-flags.txt").write(flags)


def layout_flags(context, flash_start):
    layout = context.path.find_node("emulation/firmware/firmware.ld")
    return [f"-Wl,--defsym=flash_start={flash_start:#x}", "-T", layout.abspath()]


def with_algorithms(context, env, name, sources):
    """Compiles the algorithms, and the bench with `sources`. Returns a program's arguments."""
    root = context.root.find_dir(env.MBEDTLS)
    folders = [f"emulation/{each}" for each in ("algorithms", "bench", "firmware", "peer")]
    shared = {
        "includes": [*folders, root.find_dir("include")],
        "defines": ['MBEDTLS_CONFIG_FILE="library_config.h"'],
    }
    ours = {**shared, "cflags": ["-std=c11", *WARNINGS]}
    library = [root.find_node(f"library/{module}.c") for module in ALGORITHMS_MBEDTLS.split()]
    bench = context.path.ant_glob(["emulation/bench/bench.c", "emulation/bench/*_verbs.c"])
    parts = {
        f"{name}-algorithms": (context.path.ant_glob("emulation/algorithms/*.c"), ours),
        f"{name}-library": (library, shared),
        f"{name}-bench": ([*bench, *(f"emulation/{each}.c" for each in sources.split())], ours),
    }
    for target, (source, arguments) in parts.items():
        context.objects(target=target, source=source, env=env.derive(), **arguments)
    return {**ours, "use": list(parts)}


def build_device_algorithms(context, env, core, chips):
    sources = "bench/on_device firmware/memory firmware/probe firmware/startup firmware/trng"
    arguments = with_algorithms(context, env, core, sources)
    for name, chip in chips.items():
        context.program(
            target=f"{name}-algorithms.elf",
            source=f"emulation/{f'firmware/trng_{name}' if chip.rng else 'bench/trng_given'}.c",
            env=env.derive(),
            linkflags=layout_flags(context, chip.flash_start),
            **arguments,
        )
    link_alone(context, env, core, PARTS, [f"{core}-algorithms", f"{core}-library"])


def link_alone(context, env, core, parts, objects):
    """Links each part from its symbols alone, to show the memory that it needs."""
    for name, symbols in parts.items():
        roots = [f"-Wl,--require-defined={symbol}" for symbol in symbols.split()]
        context(
            features="c cprogram",
            target=f"{core}-{name.replace('_', '-')}.part",
            env=env.derive(),
            linkflags=[*layout_flags(context, 0), "-Wl,--entry=0", *roots],
            use=objects,
        )


def build_post_quantum(context, env, core, chips):
    """ML-KEM and ML-DSA from AWS's crate and LMS from Mbed TLS, behind a bench of their own."""
    mbedtls = context.root.find_dir(env.MBEDTLS)
    native = context.root.find_dir(env.AWS_LC).find_dir("aws-lc/crypto/fipsmodule")
    folders = [f"emulation/{each}" for each in ("post_quantum", "algorithms", "bench", "firmware")]
    includes = [*folders, mbedtls.find_dir("include")]
    includes += [native.find_dir(each) for each in ("ml_kem/mlkem", "ml_dsa/mldsa")]
    objects = []

    def add(name, source, defines=(), cflags=()):
        objects.append(f"{core}-post-quantum-{name}")
        context.objects(
            target=objects[-1],
            source=source,
            env=env.derive(),
            includes=includes,
            defines=['MBEDTLS_CONFIG_FILE="lms_config.h"', *defines],
            cflags=list(cflags),
        )

    def add_ours(name, sources):
        add(name, [f"emulation/{each}.c" for each in sources.split()], [], ["-std=c11", *WARNINGS])

    add_ours("keccak", "post_quantum/keccak firmware/probe")
    add("lms", [mbedtls.find_node(f"library/{module}.c") for module in LMS_MBEDTLS.split()])
    parts = {
        "shake256": "shake256",
        "lms_verify": "mbedtls_lms_public_init mbedtls_lms_import_public_key mbedtls_lms_verify",
    }
    for family, size, ending in SCHEMES:
        scheme = f"{family}_{size}{ending}"
        defines = [f"SCHEME={scheme}", f"PARAMETER_SET={size}"]
        defines += ["MLD_CONFIG_REDUCE_RAM"] if ending else []
        add(scheme, f"emulation/post_quantum/{family}.c", defines)
        for verb, function in (ML_KEM_CALLS if family == "ml_kem" else ML_DSA_CALLS).items():
            parts[f"{family}_{size}_{verb}{ending}"] = f"{scheme}_{function}"
    link_alone(context, env, core, parts, list(objects))

    add_ours("verbs", "post_quantum/verbs")
    add_ours("bench", "bench/bench bench/on_device firmware/memory firmware/startup")
    for name, chip in chips.items():
        context(
            features="c cprogram",
            target=f"{name}-post-quantum.elf",
            env=env.derive(),
            linkflags=["-Wl,--defsym=stack_room=128K", *layout_flags(context, chip.flash_start)],
            use=objects,
        )


def build_host_algorithms(context):
    env = context.env.derive()
    env.append_value("CFLAGS", ["-O2"])
    arguments = with_algorithms(context, env, "host", "bench/trng_given firmware/trng peer/lines")
    context.program(
        target="algorithms", source="emulation/bench/on_host.c", env=env.derive(), **arguments
    )


def build_reference(context):
    """The firmware of `cosim`. It has the small image's library, apart from the TLS layer."""
    from cipherwatt.firmware.chips import EMULATED_CHIPS

    chips = {name: EMULATED_CHIPS.find(name).entry for name in EMULATED_CHIPS.names()}
    root = context.root.find_dir(context.env.MBEDTLS)
    shared = {
        "includes": ["emulation/firmware", "emulation/port", root.find_dir("include")],
        "defines": ['MBEDTLS_CONFIG_FILE="tls_config.h"', "IMAGE_REFERENCE"],
    }
    modules = f"ssl_msg ssl_tls {MBEDTLS_DEVICE}".split()
    layer = [root.find_node(f"library/{module}.c") for module in modules]
    ours = context.path.ant_glob("emulation/reference/*.c")
    ours += [f"emulation/firmware/{name}.c" for name in ("memory", "session", "startup", "trng")]
    for core in sorted({chip.compiled_for for chip in chips.values()}):
        env = context.all_envs["arm"].derive()
        for variable in ("CFLAGS", "LINKFLAGS"):
            env.prepend_value(variable, [f"-mcpu={core}"])
        parts = [f"{core}-reference-{part}" for part in ("ours", "layer", "rest")]
        flags = ["-std=c11", *WARNINGS]
        context.objects(target=parts[0], source=ours, env=env.derive(), cflags=flags, **shared)
        context.objects(target=parts[1], source=layer, env=env.derive(), **shared)
        # From an archive, the linker takes only what is still missing.
        context(features="c cstlib", target=parts[2], use=f"{core}-small-mbedtls", env=env.derive())
        for name, chip in chips.items():
            if chip.compiled_for == core:
                context(
                    features="c cprogram",
                    target=f"{name}-reference.elf",
                    use=parts,
                    lib="m",
                    env=env.derive(),
                    linkflags=layout_flags(context, chip.flash_start),
                )


def build_peer(context):
    env = context.env.derive()
    env.append_value("CFLAGS", ["-O1"])
    sources = ["emulation/firmware/session.c", "emulation/peer/lines.c", "emulation/peer/seeded.c"]
    arguments = with_mbedtls(context, env, "peer", list(MBEDTLS_WITH), sources)
    programs = {"peer": "server serving", "live-peer": "live_server serving", "issuer": "issuer"}
    for target, names in programs.items():
        source = [f"emulation/peer/{name}.c" for name in names.split()]
        context.program(target=target, source=source, env=env.derive(), **arguments)
    issuer = context.path.find_or_declare("issuer")
    for kind in CREDENTIALS.split():
        context(rule=issue, source=issuer, target=f"{kind}.credentials")


def issue(task):
    kind = Path(task.outputs[0].name).stem
    task.outputs[0].write(subprocess.check_output([task.inputs[0].abspath(), kind], text=True))


def call(context, *command):
    """Runs a program of the virtual environment, in the checkout."""
    Logs.info("$ " + " ".join(command))
    program = Path(sys.executable).with_name(command[0])
    if subprocess.call([program, *command[1:]], cwd=context.path.abspath()):
        raise Errors.WafError(f"{command[0]} failed")


def setup(context):
    """installs Renode, ns-3 and Mbed TLS, and builds the worker and the firmware"""
    call(context, "cipherwatt", "setup")


def demo(context):
    """predicts the life of the soil sensor on Renode and ns-3"""
    setup(context)
    live = ["--set", "device.engine=renode", "--set", "link.engine=ns3"]
    call(context, "cipherwatt", "run", "scenarios/soil-sensor.yaml", *live)


def docs(context):
    """writes the manual's reference pages from the code, and builds its site in build/site"""
    call(context, "python", "tools/write_reference.py")
    call(context, "python", "tools/build_site.py")


def lint(context):
    """runs the linters and the type checker"""
    native = context.path.ant_glob(
        ["emulation/**/*.c", "emulation/**/*.h", "models/ns3/*.cc", "models/ns3/*.h"]
    )
    call(context, "ruff", "check")
    call(context, "ruff", "format", "--check")
    call(
        context,
        "clang-format",
        "--dry-run",
        "-Werror",
        *(n.path_from(context.path) for n in native),
    )
    call(context, "lint-imports")
    call(context, "mypy")


def test(context):
    """runs the linters, the type checker and the tests, on the real engines"""
    # Most of the set-up waits for downloads or keeps one core busy, so the linters run beside it.
    with ThreadPoolExecutor() as pool:
        linting = pool.submit(lint, context)
        setup(context)
        linting.result()
    # Where Python writes no bytecode itself, each process that a test starts would compile it all.
    call(context, "python", "-m", "compileall", "-q", "src")
    call(context, "pytest", "-m", "not long")


def test_long(context):
    """runs the tests that take too long for CI"""
    setup(context)
    call(context, "pytest", "-m", "long")
