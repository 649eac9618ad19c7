// VirtualHome's names and behaviour, as far as a client or a plugin can tell. None of its code.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Json;
using System.Linq;
using System.Threading;
using StoryGenerator.Communication;
using UnityEngine;

namespace StoryGenerator
{
    /// <summary>
    /// One coroutine serves every request and catches nothing, so a bad request hangs it for good.
    /// STANDIN_SCENES names another folder of graphs (0.json, 1.json, ...), and STANDIN_VERSION=2.2
    /// gives the older commands.
    /// </summary>
    public class TestDriver : MonoBehaviour
    {
        private static readonly bool Old = Environment.GetEnvironmentVariable("STANDIN_VERSION") == "2.2";
        private static readonly AutoResetEvent Arrived = new AutoResetEvent(false);
        private static HttpCommunicationServer commServer;
        private static volatile NetworkRequest networkRequest;
        private static House nextHouse;

        private List<CharacterControl> characters = new List<CharacterControl>();
        private House house;

        public void SetRequest(NetworkRequest request)
        {
            networkRequest = request;
            Arrived.Set();
        }

        private void Start()
        {
            string port = Environment.GetCommandLineArgs().LastOrDefault(item => item.StartsWith("-http-port="));
            commServer = commServer ?? new HttpCommunicationServer(int.Parse(port?.Split('=')[1] ?? "8080")) { Timeout = 500000 };
            commServer.Driver = this;
            (house, nextHouse) = (nextHouse, null);
            Coroutine = Serve();
        }

        // Real frames take real time. Without a fixed frame length, an idle one waits for work.
        private void LateUpdate()
        {
            if (Time.captureFramerate == 0 && networkRequest == null)
                Arrived.WaitOne(1);
            else if (Coroutine == null)
                Thread.Sleep(10);
        }

        private IEnumerator Serve()
        {
            while (true)
            {
                do
                    yield return null;
                while (networkRequest == null);
                NetworkRequest request = networkRequest;
                var response = new NetworkResponse { id = request.id, success = true };
                if (request.action == (Old ? "reset" : "clear"))
                {
                    // The driver of the new scene finds the request still waiting, and answers it.
                    nextHouse = Old ? Load(request.intParams[0]) : null;
                    request.action = Old ? "environment_graph" : "";
                    World.Unload(everything: false);
                    new GameObject("Main").AddComponent<TestDriver>();
                    yield break;
                }
                if (request.action == "render_script")
                {
                    foreach (object frame in RenderScript(request.stringParams, response))
                        yield return frame;
                }
                else
                {
                    Answer(request, response);
                }
                networkRequest = null;
                commServer.UnlockProcessing(response);
            }
        }

        private void Answer(NetworkRequest request, NetworkResponse response)
        {
            switch (request.action)
            {
                case "idle":
                    break;
                case "environment" when !Old:
                    house = Load(request.intParams[0]);
                    characters = new List<CharacterControl>();
                    break;
                case "environment_graph":
                    response.message = house.Graph;
                    break;
                case "add_character":
                case "move_character":
                    JsonValue config = JsonValue.Parse(request.stringParams[0]), at = config["character_position"];
                    var position = new Vector3((float)(double)at["x"], (float)(double)at["y"], (float)(double)at["z"]);
                    response.success = house.RoomAt(position) != null;
                    if (response.success && request.action == "move_character")
                    {
                        characters[config["char_index"]].Stand(position);
                    }
                    else if (response.success)
                    {
                        characters.Add(CharacterControl.Create(characters.Count + 1, position));
                        house.Refresh(characters);
                    }
                    break;
                default:
                    response.success = false;
                    response.message = "Unknown action " + request.action;
                    break;
            }
        }

        private IEnumerable RenderScript(IList<string> parameters, NetworkResponse response)
        {
            JsonValue config = JsonValue.Parse(parameters[0]);
            var script = new Script(parameters[1]);
            // Even when nothing is recorded. It throws, and so hangs the game, where it cannot write.
            string output = config.ContainsKey("output_folder") ? (string)config["output_folder"] : "Output/";
            Directory.CreateDirectory(Path.Combine(output, config["file_name_prefix"]));
            response.success = false;
            if (characters.Count == 0)
                response.message = "No character added yet!";
            else if (!script.Known)
                response.message = "Error parsing script: " + script.Verb;
            if (response.message != null)
                yield break;
            if (!config.ContainsKey("find_solution") || config["find_solution"])
                throw new NotSupportedException("the stand-in takes graph ids only");
            foreach (object frame in script.Act(characters[script.Character], house))
            {
                if (!config["skip_animation"])
                    yield return frame;
            }
            house.Refresh(characters);
            var reports = new JsonObject();
            for (int i = 0; i < characters.Count; i++)
            {
                bool failed = i == script.Character && script.Failure != null;
                string text = $"ScriptExcutor {i}: {script.Failure}EXECUTION_GENERAL: Script is impossible to execute\n\n";
                reports[i.ToString()] = new JsonObject { ["message"] = failed ? text : "Success" };
            }
            response.success = script.Failure == null;
            response.message = reports.ToString();
        }

        private static House Load(int index)
        {
            string folder = Environment.GetEnvironmentVariable("STANDIN_SCENES") ?? Path.Combine(Application.dataPath, "Scenes");
            return new House(JsonValue.Parse(File.ReadAllText(Path.Combine(folder, index + ".json"))));
        }
    }
}
