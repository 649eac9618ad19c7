using System;
using System.IO;
using Dwellsim.V1;
using Google.Protobuf;
using Google.Protobuf.WellKnownTypes;

namespace Dwellsim
{
    /// <summary>
    /// VirtualHome's own commands. Protobuf reads and writes their JSON, which spares the plugin a
    /// dependency on whichever version of Newtonsoft.Json a build has.
    /// </summary>
    public sealed class StockCommands
    {
        /// <summary>The most apartments that any build has. A higher index hangs it.</summary>
        public const int Scenes = 50;

        // Numbers in a line are graph ids, and characters walk instead of being teleported.
        // Every step makes the output folder, which by default is in the build and may be read-only.
        private static readonly string ScriptConfig = new Struct
        {
            Fields =
            {
                ["find_solution"] = Value.ForBool(false),
                ["skip_animation"] = Value.ForBool(false),
                ["recording"] = Value.ForBool(false),
                ["output_folder"] = Value.ForString(Path.Combine(Path.GetTempPath(), "dwellsim-" + Environment.UserName)),
                ["file_name_prefix"] = Value.ForString("script"),
            },
        }.ToString();

        private static readonly JsonParser Parser =
            new JsonParser(JsonParser.Settings.Default.WithIgnoreUnknownFields(true));

        private readonly IGame game;
        private readonly DateTime deadline;

        public StockCommands(IGame game, DateTime deadline)
        {
            this.game = game;
            this.deadline = deadline;
        }

        public void LoadScene(int scene)
        {
            // Version 2.3 answers `clear` with a failure even when it works. 2.2 knows only `reset`.
            Run("clear", scene);
            StockReply reply = Run("environment", scene);
            if (!reply.Success && reply.Message.StartsWith("Unknown action", StringComparison.Ordinal))
                reply = Run("reset", scene);
            Check(reply, $"scene {scene} did not load: {reply.Message}");
        }

        public Graph EnvironmentGraph() =>
            Parser.Parse<Graph>(game.Run(new StockRequest { Action = "environment_graph" }, null, deadline).Message);

        public void AddCharacter(AddCharacter add)
        {
            Struct config = At(add.Position);
            config.Fields["character_resource"] = Value.ForString(add.Resource);
            config.Fields["mode"] = Value.ForString("fix_position");
            Check(Run("add_character", null, config.ToString()), $"{add.Resource} cannot be placed there");
        }

        public void MoveCharacter(MoveCharacter move)
        {
            Struct config = At(move.Position);
            config.Fields["char_index"] = Value.ForNumber(move.Character);
            Check(Run("move_character", null, config.ToString()), "that place is outside every room");
        }

        /// <returns>Why the line was refused, or "".</returns>
        public string RenderScript(string line, int character, Recording recording)
        {
            StockReply reply = Run("render_script", recording, ScriptConfig, line);
            if (!reply.Message.StartsWith("{", StringComparison.Ordinal))
                return reply.Success ? "" : ("refused: " + reply.Message).Trim();
            // The overall flag speaks for all characters at once, so read this one's own report.
            Value report = Struct.Parser.ParseJson(reply.Message).Fields[character.ToString()];
            string text = report.StructValue.Fields["message"].StringValue;
            return text == "Success" ? "" : text.Trim();
        }

        private static Struct At(Point point)
        {
            var position = new Struct
            {
                Fields = { ["x"] = Value.ForNumber(point.X), ["y"] = Value.ForNumber(point.Y), ["z"] = Value.ForNumber(point.Z) },
            };
            return new Struct { Fields = { ["character_position"] = Value.ForStruct(position) } };
        }

        private static void Check(StockReply reply, string otherwise)
        {
            if (!reply.Success)
                throw new RequestException(Error.Types.Code.Refused, otherwise);
        }

        private StockReply Run(string action, int parameter) =>
            game.Run(new StockRequest { Action = action, IntParams = new[] { parameter } }, null, deadline);

        private StockReply Run(string action, Recording recording, params string[] parameters) =>
            game.Run(new StockRequest { Action = action, StringParams = parameters }, recording, deadline);
    }
}
