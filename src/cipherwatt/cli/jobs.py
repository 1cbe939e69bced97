"""The commands by the job that they do, each with its question and an example for its help."""

from typing import NamedTuple


class Job(NamedTuple):
    question: str
    example: str
    """The words after the command's name."""


JOBS = {
    "Start": {
        "init": Job(
            "How do I start a scenario for my device?", "mine.yaml --like matter-door-sensor"
        ),
        "list": Job("Which boards, batteries and examples are there?", "boards"),
        "setup": Job("How do I install Renode and ns-3?", "renode"),
    },
    "Predict a battery life": {
        "run": Job("How long does this device last?", "mine.yaml --set link.loss.down=20%"),
        "sensitivity": Job("Which figure should I measure next?", "mine.yaml"),
    },
    "Choose a policy": {
        "compare": Job("How many days does a security policy cost?", "psk.yaml certificates.yaml"),
        "sweep": Job(
            "How does the life change with a setting?",
            "mine.yaml --vary link.poll.every=5s,30s --out study",
        ),
        "optimize": Job("Which policy is best within my budgets?", "policies.yaml --out best"),
        "report": Job("How do I get the plots for a paper?", "study --format pdf --size 85x60mm"),
    },
    "Test your firmware": {
        "emulate": Job(
            "How much current does my firmware draw?",
            "--board nrf52840 --elf app.elf --battery cr2032",
        ),
        "check": Job("Did this change cost battery life?", "mine.yaml --baseline baseline"),
        "cosim": Job("How does my firmware behave on a lossy link?", "mine.yaml --out day"),
        "randomness": Job("Do my device's random bytes pass statistical tests?", "dump.bin"),
        "generators": Job("Which random number generator should I use?", "--board nrf52840"),
    },
    "Use your measurements": {
        "capture": Job(
            "What battery life does my measured current give?",
            "ppk2.csv --voltage 3V --battery cr2032",
        ),
        "calibrate": Job(
            "How do I fit a board to my own measurements?",
            "energies.csv --board nrf52840 --out my-board.yaml",
        ),
        "cooja": Job("How long do the nodes of a Cooja simulation last?", "import network.csc"),
    },
    "Look into cipherwatt itself": {
        "validate": Job("How well does cipherwatt predict published measurements?", "devices"),
        "schema": Job("How can my editor check a scenario file?", ""),
    },
}

_OF_COOJA = {
    "cooja energy": "COOJA.testlog --board cc2538",
    "cooja import": "network.csc",
    "cooja export": "mine.yaml --csc network.csc --out mine.csc",
    "cooja run": "network.csc --time-limit 1h --out logs",
}

EXAMPLES = {name: job.example for jobs in JOBS.values() for name, job in jobs.items()} | _OF_COOJA
