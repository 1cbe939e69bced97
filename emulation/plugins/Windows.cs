using System;
using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.Cipherwatt
{
    // Chooses when the loads of a user's firmware are watched.
    // docs/explanation/timing.md gives the rules.
    public class Windows
    {
        public Windows(Meter meter, DataWatch data, Calls calls, long functions)
        {
            this.meter = meter;
            this.data = data;
            this.calls = calls;
            credit = Enumerable.Repeat(WatchedWithoutBreak, (int)functions).ToArray();
            data.StaysOpen = StaysOpen;
        }

        // A measured function is about to be called, or has just been.
        public void Approach(int function)
        {
            if(credit[function] > 0 && approached.Add(function))
            {
                if(credit[function] == WatchedWithoutBreak)
                {
                    // A handler's first block is seen only if it runs again within the window.
                    openUntil = meter.Total.Instructions + DataWatch.LongWindow;
                    measured = nextSample = 0;
                }
                Open();
            }
        }

        // A function that is entered from a new place may have been given other data.
        public void Crossed(uint from, uint to)
        {
            if(crossings.Add((from, to)))
            {
                openUntil = Math.Max(openUntil, meter.Total.Instructions + DataWatch.ShortWindow);
                Open();
            }
        }

        // The gaps grow with the run, so a change is missed for a small share of it at most.
        public void Sample()
        {
            var now = meter.Total.Instructions;
            measured += calls.Measuring ? now - sampledAt : 0;
            sampledAt = now;
            if(measured >= nextSample && calls.Measuring)
            {
                nextSample = measured + Math.Max(measured / GapsInRun, DataWatch.LongWindow);
                Open();
            }
        }

        private void Open() => meter.AfterThisBlock(() => data.Open(meter.Total.Instructions));

        private bool StaysOpen()
        {
            var paying = approached.Union(calls.Unfinished).Where(function => credit[function] > 0).ToList();
            paying.ForEach(function => credit[function] -= DataWatch.ShortWindow);
            approached.Clear();
            return paying.Count > 0 || meter.Total.Instructions < openUntil;
        }

        private readonly Meter meter;
        private readonly DataWatch data;
        private readonly Calls calls;
        // Each function has its own, so that it gets no less for the others that are named.
        private readonly long[] credit;
        private readonly HashSet<int> approached = new HashSet<int>();
        private readonly HashSet<(uint, uint)> crossings = new HashSet<(uint, uint)>();
        private long openUntil = DataWatch.LongWindow, measured, sampledAt, nextSample;

        private const long WatchedWithoutBreak = 2_000_000, GapsInRun = 16;
    }
}
