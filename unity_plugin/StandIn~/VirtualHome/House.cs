using System;
using System.Collections.Generic;
using System.Json;
using System.Linq;
using UnityEngine;

namespace StoryGenerator
{
    internal sealed class Thing
    {
        private readonly JsonValue node;
        private readonly Vector3 firstCentre;

        public Thing(JsonValue node)
        {
            this.node = node;
            Id = node["id"];
            Class = node["class_name"];
            IsRoom = (string)node["category"] == "Rooms";
            JsonValue box = node["bounding_box"];
            if (box != null)
                (firstCentre, Size) = (Vector(box["center"]), Vector(box["size"]));
            Json = node.ToString();
        }

        public int Id { get; }
        public string Class { get; }
        public bool IsRoom { get; }
        public string Json { get; private set; }
        public Thing PutOn { get; set; }
        public Vector3 Centre => PutOn?.Centre ?? firstCentre;
        public Vector3 Size { get; }

        public bool Has(string property) => ((JsonArray)node["properties"]).Any(item => (string)item == property);
        public bool Is(string state) => ((JsonArray)node["states"]).Any(item => (string)item == state);

        public void Become(string state, string instead)
        {
            node["states"] = new JsonArray(
                ((JsonArray)node["states"]).Where(item => (string)item != instead && (string)item != state).Append((JsonValue)state));
            Json = node.ToString();
        }

        /// <summary>How far inside the box's plan a point is. Negative outside.</summary>
        public float Depth(Vector3 point) =>
            Math.Min(Size.x / 2 - Math.Abs(point.x - Centre.x), Size.z / 2 - Math.Abs(point.z - Centre.z));

        /// <summary>From a point to the nearest part of the box, on the floor plan.</summary>
        public float Gap(Vector3 point) => House.Distance(
            new Vector3(Math.Max(Math.Abs(point.x - Centre.x) - Size.x / 2, 0), 0, Math.Max(Math.Abs(point.z - Centre.z) - Size.z / 2, 0)),
            new Vector3());

        private static Vector3 Vector(JsonValue xyz) => new Vector3(xyz[0], xyz[1], xyz[2]);
    }

    /// <summary>An apartment, known only from its environment graph.</summary>
    internal sealed class House
    {
        private const float Reach = 0.5f, FromWall = 0.55f;

        private readonly List<Thing> things, rooms, doorways;
        private readonly List<(int From, string Relation, int To)> edges;

        public House(JsonValue graph)
        {
            things = ((JsonArray)graph["nodes"]).Select(node => new Thing(node)).ToList();
            rooms = things.FindAll(thing => thing.IsRoom);
            doorways = things.FindAll(thing => thing.Class == "doorjamb");
            edges = ((JsonArray)graph["edges"])
                .Select(edge => ((int)edge["from_id"], (string)edge["relation_type"], (int)edge["to_id"])).ToList();
            Refresh(new List<CharacterControl>());
        }

        /// <summary>As in VirtualHome, it is as old as the last Refresh.</summary>
        public string Graph { get; private set; }

        public static float Distance(Vector3 a, Vector3 b) =>
            (float)Math.Sqrt((double)(a.x - b.x) * (a.x - b.x) + (double)(a.z - b.z) * (a.z - b.z));

        public Thing Find(int id) => things.Find(thing => thing.Id == id);

        public Thing RoomAt(Vector3 point) =>
            rooms.Where(room => room.Depth(point) >= 0).OrderByDescending(room => room.Depth(point)).FirstOrDefault();

        /// <summary>Walls and closed containers hide things. Furniture does not, here.</summary>
        public bool IsVisible(Thing thing, Vector3 from) =>
            RoomAt(from).Depth(thing.Centre) >= 0
            && !edges.Any(edge => edge.From == thing.Id && edge.Relation == "INSIDE" && Find(edge.To)?.Is("CLOSED") == true);

        public void Lift(Thing thing)
        {
            thing.PutOn = null;
            edges.RemoveAll(edge => edge.From == thing.Id);
        }

        public void Put(Thing thing, string relation, Thing place)
        {
            thing.PutOn = place;
            edges.Add((thing.Id, relation, place.Id));
        }

        /// <summary>Through doorways to an arm's length from the thing. Null if a shut door is in the way.</summary>
        public List<Vector3> Route(Vector3 from, Thing to)
        {
            var routes = new Dictionary<Thing, List<Vector3>> { [RoomAt(from)] = new List<Vector3>() };
            for (var frontier = new Queue<Thing>(routes.Keys); frontier.Count > 0;)
            {
                Thing room = frontier.Dequeue();
                if (to.Class.StartsWith("door") ? room.Depth(to.Centre) >= 0 : room == RoomAt(to.Centre))
                    return routes[room].Append(Beside(to, room)).ToList();
                foreach (Thing doorway in doorways.Where(item => room.Depth(item.Centre) >= 0 && !IsShut(item)))
                {
                    foreach (Thing next in rooms.Where(item => item.Depth(doorway.Centre) >= 0 && !routes.ContainsKey(item)))
                    {
                        routes[next] = routes[room].Append(new Vector3(doorway.Centre.x, 0, doorway.Centre.z)).ToList();
                        frontier.Enqueue(next);
                    }
                }
            }
            return null;
        }

        public Vector3 On(Thing seat) => Towards(seat, RoomAt(seat.Centre), 0);

        public void Refresh(List<CharacterControl> characters)
        {
            IEnumerable<string> nodes = things.Select(thing => thing.Json);
            var all = edges.ToList();
            foreach (CharacterControl character in characters)
            {
                Vector3 at = character.transform.position;
                // As in real graphs, the box is right and the transform is stale.
                nodes = nodes.Append(FormattableString.Invariant(
                    $@"{{""id"": {character.Id}, ""category"": ""Characters"", ""class_name"": ""character"", ""obj_transform"": {{""position"": [0, 0, 0]}}, ""bounding_box"": {{""center"": [{at.x:R}, 0.9, {at.z:R}], ""size"": [0.9, 1.8, 0.7]}}, ""properties"": [], ""states"": []}}"));
                all.Add((character.Id, "INSIDE", RoomAt(at).Id));
                all.AddRange(character.Held.Select((thing, hand) => (character.Id, hand == 0 ? "HOLDS_RH" : "HOLDS_LH", thing.Id)));
                all.AddRange(things.Where(thing => Distance(thing.Centre, at) < 1.3f).Select(thing => (character.Id, "CLOSE", thing.Id)));
                if (character.Seat != null)
                    all.Add((character.Id, "SITTING", character.Seat.Id));
            }
            IEnumerable<string> links = all.Select(
                edge => $"{{\"from_id\": {edge.From}, \"to_id\": {edge.To}, \"relation_type\": \"{edge.Relation}\"}}");
            Graph = $"{{\"nodes\": [{string.Join(", ", nodes)}], \"edges\": [{string.Join(", ", links)}]}}";
        }

        private bool IsShut(Thing doorway) =>
            things.Any(thing => thing.Class == "door" && Distance(thing.Centre, doorway.Centre) < 0.2f && thing.Is("CLOSED"));

        private static Vector3 Beside(Thing thing, Thing room) =>
            Towards(thing, room, Math.Min(1, (Reach + Math.Min(thing.Size.x, thing.Size.z) / 2) / Distance(thing.Centre, room.Centre)));

        /// <summary>A part of the way from the thing to the middle of the room, and clear of the walls.</summary>
        private static Vector3 Towards(Thing thing, Thing room, float part)
        {
            float Axis(float from, float middle, float size) =>
                Math.Max(middle - size / 2 + FromWall, Math.Min(middle + size / 2 - FromWall, from + part * (middle - from)));
            return new Vector3(Axis(thing.Centre.x, room.Centre.x, room.Size.x), 0, Axis(thing.Centre.z, room.Centre.z, room.Size.z));
        }
    }
}
