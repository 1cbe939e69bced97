"""LoRaWAN 1.0.4, class A.

`regions` turns a scenario's settings into `Terms`. With those, `frames` makes the exchanges and
`windows` works out how they go.
"""

from cipherwatt.links.link_type import LinkType, OwnSection
from cipherwatt.links.types.lorawan import frames, regions, windows
from cipherwatt.model.link_profile import OFF

LORAWAN = LinkType(
    name="lorawan",
    title="LoRaWAN",
    mac=None,
    idle_modes=(OFF,),
    usual_stacks=dict.fromkeys((None, OFF.name), "lorawan"),
    own_section=OwnSection(
        "lorawan",
        "These keys apply to LoRaWAN.",
        regions.LorawanSettings,
        regions.LorawanNetwork,
        regions.profile,
    ),
    defaults={
        "protocol.type": "native",
        "protocol.confirmable": False,
        "security.type": "native",
        "link.server": "local",
    },
    protocols=("native",),
    native_stack=frames.LorawanStack,
    play=windows.outcomes_of,
    is_metered=True,
)
