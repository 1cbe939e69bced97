/* Sends a confirmable CoAP reading every minute.
 * docs/reference/cosim.md says how to build and run it. */
#include "cipherwatt.h"

#define SECOND_US 1000000u
#define MAX_RETRANSMIT 4

static bool is_acknowledged(uint8_t id, uint64_t deadline_us)
{
    uint8_t reply[4];
    for (int length; (length = cw_receive(reply, sizeof reply, deadline_us)) >= 0;) {
        if (length == sizeof reply && reply[0] == 0x60 && reply[3] == id) {
            return true;
        }
    }
    return false;
}

static bool report(uint8_t id, uint8_t reading)
{
    /* A confirmable POST to /r, with no token. */
    const uint8_t message[] = {0x40, 0x02, 0, id, 0xB1, 'r', 0xFF, reading};
    for (int repeats = 0; repeats <= MAX_RETRANSMIT; repeats++) {
        cw_send(message, sizeof message);
        if (is_acknowledged(id, cw_now_us() + (2 * SECOND_US << repeats))) {
            return true;
        }
        cw_log("no answer");
    }
    return false;
}

void reset(void)
{
    uint8_t id = 0;
    for (uint64_t due_us = 0;; due_us += 60 * SECOND_US) {
        cw_sleep_until(due_us);
        cw_begin("reading");
        cw_end(report(id++, 21));
    }
}

/* It has no variables to set up, so this is all of its start-up code. */
__attribute__((section(".vectors"), used)) static const struct {
    uint32_t stack;
    void (*reset)(void);
} vectors = {0x20004000, reset};
