// ns-3's TCP, set up as lwIP on a device and as Linux on the server.
// docs/explanation/links.md has the sources.
#pragma once

#include <ns3/tcp-socket-base.h>

#include "network.h"

using Connection = ns3::Ptr<ns3::TcpSocketBase>;

// Opens a connection from the node. The server's end is handed over once it is established.
Connection dial(Network &network, NodeId node, const Exchange &exchange,
                std::function<void(Connection)> onAccepted);

// Whether the segment that is being received is acknowledged at once.
void acknowledgeAtOnce(Connection connection, bool atOnce);

// Forgets it without a word on the air.
void abandon(Connection connection);
