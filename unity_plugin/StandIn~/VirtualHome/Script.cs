using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine;

namespace StoryGenerator
{
    /// <summary>
    /// One line of a script. A line that contains STANDIN_HANG_ON hangs the game, and one that
    /// contains STANDIN_REFUSE fails as an unreachable object does.
    /// </summary>
    internal sealed class Script
    {
        private static readonly Dictionary<string, float> Seconds = new Dictionary<string, float>
        {
            ["walk"] = 1.2f, ["run"] = 1.2f, ["walktowards"] = 0.4f,
            ["grab"] = 1.48f, ["putback"] = 1.45f, ["putin"] = 1.45f, ["open"] = 1.8f, ["close"] = 1.8f,
            ["switchon"] = 2.8f, ["switchoff"] = 2.4f, ["sit"] = 3.6f, ["standup"] = 2, ["touch"] = 1.5f, ["lookat"] = 2, ["drink"] = 5.1f,
        };

        private readonly string line;
        private readonly int[] ids;

        public Script(string line)
        {
            this.line = line;
            Match start = Regex.Match(line, @"^<char(\d+)> \[(\w+)\]");
            Character = int.Parse(start.Groups[1].Value);
            Verb = start.Groups[2].Value.ToLowerInvariant();
            ids = Regex.Matches(line, @"<\w+> \((\d+)\)").Cast<Match>().Select(match => int.Parse(match.Groups[1].Value)).ToArray();
        }

        public int Character { get; }
        public string Verb { get; }
        public bool Known => Seconds.ContainsKey(Verb);
        public string Failure { get; private set; }

        public IEnumerable Act(CharacterControl character, House house)
        {
            if (Mentions("STANDIN_HANG_ON"))
                throw new NullReferenceException("told to hang on " + line);
            Thing thing = ids.Length > 0 ? house.Find(ids[0]) : null;
            Thing goal = ids.Length > 1 ? house.Find(ids[1]) : thing;
            bool stays = Verb == "standup" || Verb == "lookat" || Verb == "touch"
                || character.Held.Contains(goal) || (Verb != "walk" && character.Seat == goal);
            List<Vector3> route = stays ? new List<Vector3>() : house.Route(character.transform.position, goal);
            if (route == null || Mentions("STANDIN_REFUSE"))
            {
                string reason = route == null ? "Path partial" : "No interaction positions";
                Failure = $"PROCESS WALK: Can not select object: {goal.Class}. REASON: {reason}\n";
                yield break;
            }
            Action effect = Effect(character, house, thing, goal);
            if (effect == null)
            {
                Failure = "";
                yield break;
            }
            if (!stays)
                character.Seat = null;
            if (Verb == "walktowards")
                route = route.Take(1).ToList();
            else if (Verb == "sit")
                route.Add(house.On(thing));
            else if (Verb == "standup" && character.Seat != null)
                route = house.Route(character.transform.position, character.Seat);
            foreach (object frame in route.SelectMany(point => character.WalkTo(point).Cast<object>()))
                yield return frame;
            for (float waited = 0; waited < Seconds[Verb]; waited += World.DeltaTime)
                yield return null;
            effect();
            bool forgets = Verb == "walk" || Verb == "run" || Verb == "lookat" || Verb == "open" || Verb == "close";
            if (goal != null && (forgets || !character.Visited.ContainsKey(goal)))
                character.Visited[goal] = Verb;
        }

        /// <summary>Null if the verb's conditions do not hold.</summary>
        private Action Effect(CharacterControl character, House house, Thing thing, Thing goal)
        {
            Vector3 at = character.transform.position;
            bool handFree = character.Held.Count < 2, held = character.Held.Contains(thing);
            string lastUse = null;
            bool visited = thing != null && character.Visited.TryGetValue(thing, out lastUse);
            switch (Verb)
            {
                case "grab" when thing.Has("GRABBABLE") && handFree && !held:
                    return () => { house.Lift(thing); character.Held.Add(thing); };
                case "putback" when held:
                case "putin" when held:
                    return () => { character.Held.Remove(thing); house.Put(thing, Verb == "putin" ? "INSIDE" : "ON", goal); };
                // A character goes by what it did last, and not by whether the thing is open.
                case "open" when thing.Has("CAN_OPEN") && handFree && !held && lastUse != Verb:
                    return () => thing.Become("OPEN", instead: "CLOSED");
                case "close" when thing.Has("CAN_OPEN") && handFree && !held && lastUse != Verb:
                    return () => thing.Become("CLOSED", instead: "OPEN");
                case "switchon" when thing.Has("HAS_SWITCH") && handFree && !held:
                    return () => thing.Become("ON", instead: "OFF");
                case "switchoff" when thing.Has("HAS_SWITCH") && handFree && !held:
                    return () => thing.Become("OFF", instead: "ON");
                case "sit" when thing.Has("SITTABLE"):
                    return () => character.Seat = thing;
                case "standup":
                    return () => character.Seat = null;
                case "walk" when !held:
                case "run" when !held:
                case "walktowards":
                case "drink" when visited:
                case "touch" when visited && handFree && (held || (thing.Gap(at) < 2 && thing.Centre.y - thing.Size.y / 2 < 2)):
                // From a seat it must also lie within 20 degrees of ahead. A graph does not say which way a seat faces.
                case "lookat" when house.IsVisible(thing, at)
                    && (character.Seat == null ? House.Distance(thing.Centre, at) < 3 : visited && House.Distance(thing.Centre, at) < 6):
                    return () => { };
                default:
                    return null;
            }
        }

        private bool Mentions(string variable) =>
            Environment.GetEnvironmentVariable(variable) is string text && line.Contains(text);
    }
}
