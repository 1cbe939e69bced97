"""The `traffic` and `ota` sections."""

import math
from typing import Annotated

from pydantic import model_validator

from cipherwatt.catalogue.hardware import INSTALL
from cipherwatt.protocols import matter
from cipherwatt.protocols.algorithms import (
    IMAGE_SIGNATURES,
    USUAL_IMAGE_SIGNATURE,
    ImageSignature,
    ImageSignatureName,
)
from cipherwatt.protocols.settings import LongPeriod, Protocol
from cipherwatt.scenario.delta_settings import DeltaOrRatio, require_image
from cipherwatt.scenario.recurring import Recurring, Share, Wait
from cipherwatt.support.documents.fields import Flag, choice, key, size, whole
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError

Payload = Annotated[int, size("0 B", "16 MiB")]
_LARGEST_PAYLOAD_BYTES = 16 << 20

CHECK_NAME, NOTICE_NAME = "ota_check", "ota_notice"
"""The operations that `ota.poll` and `ota.push` become."""
# Estimated: the device's version, and a release's version, size and hash.
_USUAL_SIZES = (16, 64, 64)
_SIZES = {
    "matter": (matter.QUERY_IMAGE_BYTES, matter.NO_IMAGE_BYTES, matter.ANNOUNCEMENT_BYTES),
    # Estimated: a version each way, and a size.
    "native": (4, 8, 8),
}
"""The payloads of the question for a release, of its answer, and of a notice."""


class Traffic(Recurring):
    payload: Payload = key(..., "Each message carries this much application data, such as 32 B.")
    response: Payload = key("0 B", "The reply to each message carries this much application data.")
    messages: Annotated[int, whole(1, 1_000_000)] = key(
        1, "Each wake-up sends this many messages, back to back."
    )
    direction: Annotated[str, choice("up", "down")] = key(
        "up",
        "With `up`, the device starts the exchange. With `down`, the server starts it, so "
        "`link.idle` must be a mode in which the server can reach the device.",
    )
    batch: Annotated[int, whole(1, 100_000)] = key(
        1,
        "The device collects this many periodic readings, and sends their payloads as one message "
        "of at most 16 MiB. For example, `every: 10 min` with `batch: 6` sends one message an "
        "hour. A batch needs `every` and `direction: up`.",
    )

    @model_validator(mode="after")
    def _can_be_batched(self) -> "Traffic":
        if self.batch > 1 and (self.every is None or self.direction == "down"):
            fix = "Use `every` and `direction: up`, or remove it."
            raise BadValueError("only the device's periodic readings wait in batches", fix, "batch")
        if self.message_bytes > _LARGEST_PAYLOAD_BYTES:
            raise BadValueError("a batch is above 16 MiB", "Make it smaller.", "batch")
        return self

    @property
    def period_s(self) -> float:
        return super().period_s * self.batch

    @property
    def message_bytes(self) -> int:
        return self.payload * self.batch


class Ota(Section):
    every: LongPeriod = key(..., "A new firmware release comes out this often, such as 90 d.")
    image: Annotated[int, size("1 B", "64 MiB")] | None = key(
        None,
        "The full firmware image has this size, such as 256 KiB. This key is required unless "
        "`delta` names two image files.",
    )
    delta: DeltaOrRatio | None = key(
        None,
        "The device downloads only a patch, in place of the full image. Give the patch's share of "
        "the image, as in `delta: 20 %`, which is short for `delta: {ratio: 20 %}`. Or give two "
        "images, as in `delta: {old: v1.bin, new: v2.bin}`.",
    )
    resume: Flag = key(
        True,
        "With `true`, a broken download goes on from where it stopped. With `false`, it starts "
        "again. With Matter, the default is `false`.",
    )
    install: Annotated[str, INSTALL] | None = key(
        None,
        "The bootloader installs the new image in this way. `overwrite` copies it over the old "
        "image, and `swap` makes the two images change places. With `switch`, the new image runs "
        "where it was written. By default, the board decides: the ESP32 boards have `switch`, and "
        "the others `overwrite`.",
    )
    signature: ImageSignatureName = key(
        USUAL_IMAGE_SIGNATURE,
        "The image is signed with this scheme. The size in `image` includes an ECDSA signature of "
        "71 B. The further bytes of a longer signature are added to the image and to any patch.",
    )
    check_at_boot: Flag = key(True, "With `true`, each boot checks the image's hash and signature.")
    poll: LongPeriod = key(
        "never",
        "The device asks the server for a new release this often. With Matter, the default is 1 d.",
    )
    push: Flag = key(
        False,
        "With `true`, the server tells the device of each release, so it must be able to reach "
        "the device.",
    )
    retries: Annotated[int, whole(0, 1000)] | None = key(
        None,
        "The device makes at most this many further attempts at a broken update. By default, it "
        "makes 10. The default is 0 if the download resumes and only loss can break it, except "
        "with Matter.",
    )
    retry_wait: Wait = key(
        "1 h",
        "The device waits this long before each further attempt at an update. With Matter, the "
        "default is 1 d.",
    )
    min_charge: Share = key(
        "0 %",
        "The device starts no update when less than this share of the battery's capacity is left.",
    )

    @model_validator(mode="after")
    def _has_a_size(self) -> "Ota":
        require_image(self.image, self.delta)
        return self

    @property
    def chosen_signature(self) -> ImageSignature:
        return IMAGE_SIGNATURES.find(self.signature).entry

    @property
    def further_signature_bytes(self) -> int:
        """Gives what the signature has beyond the one of ECDSA that the image's size includes."""
        return self.chosen_signature.size - IMAGE_SIGNATURES.find(USUAL_IMAGE_SIGNATURE).entry.size

    def announcements(self, protocol: Protocol) -> dict[str, Traffic]:
        """Gives the messages by which the device learns of a release."""
        question, answer, notice = _SIZES.get(protocol.type, _USUAL_SIZES)
        messages = {}
        if math.isfinite(self.poll):
            messages[CHECK_NAME] = _message(self.poll, question, answer, "up")
        if self.push:
            messages[NOTICE_NAME] = _message(self.every, notice, 0, "down")
        return messages


def _message(every: float, payload: int, response: int, direction: str) -> Traffic:
    return Traffic.model_construct(
        every=every, payload=payload, response=response, direction=direction, messages=1, batch=1
    )
