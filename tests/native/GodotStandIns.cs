// As much of Godot's API as the manual's node uses, and a host that loads the game as the editor does.
using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Godot
{
    public class ExportAttribute : Attribute { }
    public record struct Vector3(float X, float Y, float Z) { public static Vector3 Up => new(0, 1, 0); }
    public record struct Transform3D(Basis Basis, Vector3 Origin);
    public class PackedScene { public T Instantiate<T>() where T : class => (T)Activator.CreateInstance(typeof(T)); }
    public static class FileAccess { public static byte[] GetFileAsBytes(string path) => File.ReadAllBytes(path["res://".Length..]); }

    public record struct Basis(Vector3 Z)
    {
        public static Basis LookingAt(Vector3 target, Vector3? up = null, bool useModelFront = false) => new(useModelFront ? target : default);
    }

    public class Node3D
    {
        public readonly List<Node3D> Children = new();
        public Transform3D Transform { get; set; }
        public void AddChild(Node3D node) => Children.Add(node);
        public void QueueFree() { }
        public virtual void _EnterTree() { }
        public virtual void _Process(double delta) { }
        public virtual void _ExitTree() { }
    }
}

public static class Editor
{
    public static void Play()
    {
        var reef = new Reef { Stalker = new() };
        reef._EnterTree();
        for (int frame = 0; frame < 120; frame++) reef._Process(1 / 60.0);
        ((float x, float y, float z), Godot.Vector3 ahead) = (reef.Children[0].Transform.Origin, reef.Children[0].Transform.Basis.Z);
        Console.WriteLine(FormattableString.Invariant($"{x} {y} {z} {ahead.X} {ahead.Y} {ahead.Z}"));
        reef._ExitTree();
    }

    // The game's assembly comes from memory, so .NET does not know its folder. It must also let go, or the editor cannot rebuild it.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Load(string path)
    {
        var context = new AssemblyLoadContext("game", isCollectible: true);
        AppDomain.CurrentDomain.SetData("APP_CONTEXT_BASE_DIRECTORY", Path.GetDirectoryName(path) + "/");
        context.LoadFromStream(new MemoryStream(File.ReadAllBytes(path))).GetType("Editor").GetMethod("Play").Invoke(null, null);
        context.Unload();
        return new WeakReference(context);
    }

    static void Main(string[] arguments)
    {
        WeakReference context = Load(arguments[0]);
        for (int round = 0; round < 20 && context.IsAlive; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        Console.WriteLine(context.IsAlive ? "held" : "unloaded");
    }
}
