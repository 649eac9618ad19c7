using System;
using System.IO;
using System.Json;
using System.Reflection;
using UnityEngine;

/// <summary>Starts a build's assemblies as Unity's player does, and runs frames for ever.</summary>
internal static class Player
{
    private static void Main()
    {
        string managed = AppDomain.CurrentDomain.BaseDirectory;
        Application.dataPath = Path.GetFullPath(Path.Combine(managed, ".."));
        // As Unity 2019's Linux player does.
        Directory.SetCurrentDirectory(Path.Combine(Application.dataPath, ".."));
        Type driver = Assembly.Load("Assembly-CSharp").GetType("StoryGenerator.TestDriver");
        typeof(GameObject).GetMethod("AddComponent").MakeGenericMethod(driver).Invoke(new GameObject("Main"), null);
        RunStartUpMethods();
        while (true)
            World.Frame();
    }

    // Players older than Unity 2020 have neither file.
    private static void RunStartUpMethods()
    {
        string methods = Path.Combine(Application.dataPath, "RuntimeInitializeOnLoads.json");
        if (!File.Exists(methods))
            return;
        JsonValue assemblies = JsonValue.Parse(File.ReadAllText(Path.Combine(Application.dataPath, "ScriptingAssemblies.json")));
        if (assemblies["names"].Count != assemblies["types"].Count)
            throw new InvalidDataException("ScriptingAssemblies.json is damaged");
        foreach (JsonValue method in (JsonArray)JsonValue.Parse(File.ReadAllText(methods))["root"])
        {
            string name = method["assemblyName"];
            if (!((JsonArray)assemblies["names"]).ToString().Contains($"\"{name}.dll\""))
                continue;
            Type type = Assembly.Load(name).GetType((string)method["nameSpace"] + "." + (string)method["className"]);
            type.GetMethod(method["methodName"]).Invoke(null, null);
        }
    }
}
