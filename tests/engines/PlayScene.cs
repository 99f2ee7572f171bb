// Builds a written scene from unity_player.py's listing, plays it through the stand-ins for Unity, and prints what it finds.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using Hecton;
using UnityEngine;
using UnityEngine.Rendering;

static class PlayScene
{
    static readonly Dictionary<string, object> Objects = new Dictionary<string, object>();

    static float Number(string text) { return float.Parse(text, CultureInfo.InvariantCulture); }

    static object Value(Type type, string kind, string text)
    {
        if (kind == "length") return Array.CreateInstance(type.GetElementType(), int.Parse(text));
        if (kind == "own") return Objects[text];
        if (kind == "scalar") return type.IsEnum ? Enum.Parse(type, text) : type == typeof(bool) ? text == "1" : Convert.ChangeType(text, type, CultureInfo.InvariantCulture);
        if (type.Name != kind) throw new InvalidCastException(text + " is no " + type.Name);
        return type == typeof(TextAsset) ? new TextAsset { name = text, bytes = File.ReadAllBytes(text) } : System.Runtime.Serialization.FormatterServices.GetUninitializedObject(type);
    }

    static object Set(object owner, Type type, IEnumerable<string> path, string kind, string text)
    {
        if (!path.Any()) return Value(type, kind, text);
        owner = owner ?? Activator.CreateInstance(type);
        var array = owner as Array;
        FieldInfo field = type.GetField(path.First());
        if (array != null) array.SetValue(Set(array.GetValue(int.Parse(path.First())), type.GetElementType(), path.Skip(1), kind, text), int.Parse(path.First()));
        else if (field == null) throw new MissingFieldException(type.Name, path.First());
        else field.SetValue(owner, Set(field.GetValue(owner), field.FieldType, path.Skip(1), kind, text));
        return owner;
    }

    static GameObject Load(string listing)
    {
        foreach (string[] line in File.ReadAllLines(listing).Select(text => text.Split('\t')))
            if (line[0] == "node")
            {
                var made = new GameObject();
                Objects[line[1]] = made.transform;
                made.transform.localPosition = new Vector3(Number(line[3]), Number(line[4]), Number(line[5]));
                made.transform.parent = line[2] == "0" ? null : (Transform)Objects[line[2]];
                made.transform.parent?.gameObject.Children.Add(made);
            }
            else if (line[0] == "part") Objects[line[1]] = ((Transform)Objects[line[2]]).gameObject.AddComponent(Type.GetType(line[3], true));
            else Set(Objects[line[1]], Objects[line[1]].GetType(), line[2].Split('.'), line[3], line[4]);
        return Objects.Values.OfType<Transform>().Single(one => one.parent == null).gameObject;
    }

    static Action Message(GameObject root, string name)
    {
        Action all = null;
        foreach (MonoBehaviour script in root.GetComponentsInChildren<MonoBehaviour>().OrderBy(one => !(one is HectonWorld)))
        {
            MethodInfo method = script.GetType().GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic);
            if (method != null) all += (Action)Delegate.CreateDelegate(typeof(Action), script, method);
        }
        return all;
    }

    static void Say(string what, object value) { Console.WriteLine(what + "=" + value); }

    /// <param name="arguments">The listing, the proof's ticks, and then the eye's places, as x,y,z.</param>
    static void Main(string[] arguments)
    {
        Resources.Folders = Directory.GetDirectories(Environment.GetEnvironmentVariable("HECTON_OWN"), "Resources", SearchOption.AllDirectories);
        GameObject root = Load(arguments[0]);
        var host = root.GetComponentInChildren<HectonWorld>();
        var diver = root.GetComponentInChildren<HectonDiver>();
        Camera eye = Camera.main = root.GetComponentInChildren<Camera>();
        Say("hash", SceneProof.HashAfter(host, int.Parse(arguments[1])));

        Message(root, "OnEnable")();
        Action frame = Message(root, "Update") + Message(root, "LateUpdate") + (() => RenderPipelineManager.Draw(eye));
        Time.deltaTime = 1 / 60f;
        Time.frameCount = 1; // on which the Editor does not look at the species file
        Vector3 start = diver.transform.position;
        Input.Ahead = 1;
        for (int count = 0; count < 120; count++) { Graphics.Clear(); frame(); }
        long garbage = -GC.GetAllocatedBytesForCurrentThread();
        for (int count = 0; count < 240; count++) { Graphics.Clear(); frame(); }
        Say("garbage", garbage + GC.GetAllocatedBytesForCurrentThread());
        Say("swum", (diver.transform.position - start).z.ToString(CultureInfo.InvariantCulture));
        Func<GameObject[]> solids = () => root.GetComponentInChildren<HectonDressing>().solids.SelectMany(solid => solid.Copies).ToArray();
        Say("bodies", GameObject.Copies.Count - solids().Length);

        Input.Ahead = 0;
        foreach (float[] at in arguments.Skip(2).Select(place => place.Split(',').Select(Number).ToArray()))
        {
            diver.transform.position = new Vector3(at[0], at[1], at[2]);
            for (int count = 0; count < 120; count++) { Graphics.Clear(); frame(); }
            MeshCollider[] solid = root.GetComponentsInChildren<MeshCollider>().Where(one => one.sharedMesh != null).ToArray();
            Vector3 nearest = solid.SelectMany(one => one.sharedMesh.vertices).OrderBy(p => Math.Abs(p.x - at[0]) + Math.Abs(p.z - at[2])).FirstOrDefault();
            Say("ground", FormattableString.Invariant($"{solid.Length} {nearest.x} {nearest.y} {nearest.z}"));
            Say("calls", Graphics.Calls + " " + Graphics.ShadowCalls);
        }
        Graphics.Clear();
        RenderPipelineManager.Draw(eye);
        using (var file = new BinaryWriter(File.Create("dressing.f32")))
            foreach (Matrix4x4 m in Graphics.Drawn)
                foreach (float cell in new[] { m.m03, m.m13, m.m23, m.m02, m.m12, m.m22 }) file.Write(cell);
        using (var file = new BinaryWriter(File.Create("solids.f32")))
            foreach (Transform one in solids().Where(copy => copy.activeSelf).Select(copy => copy.transform))
                foreach (Vector3 part in new[] { one.position, one.forward })
                    foreach (float cell in new[] { part.x, part.y, part.z }) file.Write(cell);
        Say("log", string.Join("|", Debug.Lines));
    }
}
