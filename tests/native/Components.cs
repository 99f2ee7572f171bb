// Plays the package's components through stand-ins for Unity, on the real library, and prints what it finds.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using Hecton;
using UnityEngine;

static class Components
{
    static Action Message(object component, string name)
    {
        MethodInfo method = component.GetType().GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic);
        return (Action)Delegate.CreateDelegate(typeof(Action), component, method);
    }

    static double Apart(Vector3 a, Vector3 b) { return Math.Sqrt(Math.Pow(a.x - b.x, 2) + Math.Pow(a.y - b.y, 2) + Math.Pow(a.z - b.z, 2)); }

    static Vector3 Place(Matrix4x4 m) { return new Vector3(m.m03, m.m13, m.m23); }

    static void Say(string what, object value) { Console.WriteLine(what + "=" + value); }

    static void Main()
    {
        var owner = new GameObject();
        var host = owner.AddComponent<HectonWorld>();
        var shoal = owner.AddComponent<HectonFish>();
        host.level = new TextAsset { bytes = File.ReadAllBytes("level.hlevel") };
        host.species = new TextAsset { name = "species.hspecies", bytes = File.ReadAllBytes("species.hspecies") };
        host.bodies = new[] { new HectonWorld.Body { species = 1, prefab = new GameObject() } };
        host.player = (Camera.main = new GameObject().AddComponent<Camera>()).transform;
        host.player.position = new Vector3(0, -3, -80);
        shoal.kinds = new[] { new HectonFish.Kind { mesh = new Mesh(), materials = new[] { new Material(null) } }, new HectonFish.Kind() };
        Message(host, "OnEnable")();
        Message(shoal, "OnEnable")();
        Action update = Message(host, "Update"), draw = Message(shoal, "LateUpdate"), sketch = Message(owner.AddComponent<HectonGizmos>(), "OnDrawGizmos");

        uint stalker = 0;
        host.Happened += (WorldEvent happened) => { if (happened.kind == EventKind.Place) stalker = happened.creature; };
        host.BeforeTick += world => world.Stimulate(Sense.Acoustic, host.player.position.ToHecton(), 1.5f, Native.TargetParty);
        host.World.HoldDirector(true);
        host.World.Spawn(1, new Float3(10, -5, -60), 0, 0);
        host.World.SetSchool(0, new Float3(-6, -5, -80), 1500, 3, 0);
        host.World.SetSchool(1, new Float3(6, -5, -80), 100, 3, 0);
        Time.deltaTime = 1 / 144f;
        Time.frameCount = 1;
        for (int frame = 0; frame < 9; frame++) update();
        host.World.ForceIntent(stalker, Intent.Investigate, new Float3(0, -3, 60), true);
        for (int frame = 9; frame < 289; frame++) update();
        Say("ticks", host.World.Director.tick);

        Transform body = host.Cast[stalker];
        double least = 1e9, most = 0;
        draw();
        long garbage = -GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 0; frame < 20; frame++)
        {
            Vector3 before = body.position;
            update();
            least = Math.Min(least, Apart(before, body.position));
            most = Math.Max(most, Apart(before, body.position));
            Graphics.Clear();
            draw();
        }
        garbage += GC.GetAllocatedBytesForCurrentThread();
        Say("garbage", garbage);
        Say("smooth", least > 0 && most < 1.5 * least);
        Say("animated", Animator.Highest["Speed".GetHashCode()] > 0.3f);
        Float3 truth = host.World.Creatures[0].position;
        Say("mirrored", truth.x > 1 && Apart(body.position, new Vector3(-truth.x, truth.y, truth.z)) < 0.3);

        var fish = new Fish[host.fish];
        Fish[] first = fish.Take(host.World.ReadFish(fish)).Where(one => (one.state & 31) == 0).ToArray();
        Say("fish", first.Length > FishBatch.Size && first.Length == Graphics.Drawn.Count && first.Zip(Graphics.Drawn, IsPosed).All(good => good));
        Say("moving", first.Select((one, n) => Apart(Place(Graphics.Drawn[n]) - Place(Graphics.Last[n]), one.velocity.ToUnity() * Time.deltaTime)).Max() < 1e-4);

        UnityEditor.Selection.activeTransform = body;
        for (int frame = 0; frame < 144; frame++) update();
        sketch();
        int waypoints = host.World.ReadPath(stalker, new Float3[16]), memories = host.World.ReadMemories(stalker, new Memory[16]);
        Say("lines", waypoints > 0 && memories > 0 && Gizmos.Lines == waypoints + memories + 1 && Gizmos.Balls == memories + UnityEditor.Handles.Labels.Count - 2);
        Say("labels", string.Join("|", UnityEditor.Handles.Labels.Select(label => label.Split('\n')[0])));

        Time.frameCount = 30;
        update();
        foreach (string next in new[] { "broken.hspecies", "retuned.hspecies" })
        {
            File.WriteAllBytes("species.hspecies", File.ReadAllBytes(next));
            File.SetLastWriteTimeUtc("species.hspecies", new DateTime(2001, 1, next.Length));
            for (int frame = 0; frame < 20; frame++) update();
        }
        Say("log", string.Join("|", Debug.Lines));
        Say("retuned", host.Species.Range(1, Sense.Acoustic) + " " + host.World.Creatures[0].radius_m);

        Time.deltaTime = 100;
        uint tick = host.World.Director.tick;
        host.World.Despawn(stalker);
        update();
        Say("stall", host.World.Director.tick - tick);
        Say("bodies", GameObject.Copies.Count);
        host.BeforeTick += world => Message(host, "OnDisable")();
        update();
        draw();
        sketch();
    }

    /// <summary>At its place, along its velocity, upright, and not turned inside out.</summary>
    static bool IsPosed(Fish fish, Matrix4x4 m)
    {
        var ahead = new Vector3(m.m02, m.m12, m.m22);
        Vector3 velocity = fish.velocity.ToUnity(), zero = new Vector3();
        double size = Apart(ahead, zero);
        double volume = m.m00 * (m.m11 * m.m22 - m.m21 * m.m12) - m.m01 * (m.m10 * m.m22 - m.m20 * m.m12) + m.m02 * (m.m10 * m.m21 - m.m20 * m.m11);
        return Apart(new Vector3(m.m03, m.m13, m.m23), fish.position.ToUnity()) == 0 && m.m11 >= 0 && m.m33 == 1
            && Apart(ahead, velocity * (float)(size / Apart(velocity, zero))) < 1e-4 && Math.Abs(volume - size * size * size) < 1e-3;
    }
}
