// The few parts of Unity's API that Hecton's scripts use, declared after its scripting reference. They let Mono compile
// the scripts and drive the components. They prove nothing about the engine itself.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Object
    {
        public string name;
        public static GameObject Instantiate(GameObject original, Transform parent)
        {
            var copy = new GameObject { name = original.name };
            GameObject.Copies.Add(copy);
            return copy;
        }
        public static void Destroy(Object thing) { GameObject.Copies.Remove((GameObject)thing); }
        public static void DestroyImmediate(Object thing) { }
    }

    public class GameObject : Object
    {
        public static readonly List<GameObject> Copies = new List<GameObject>();
        readonly List<Component> components = new List<Component>();
        public readonly Transform transform;
        public int layer;
        public GameObject() { transform = AddComponent<Transform>(); }
        public T AddComponent<T>() where T : Component, new() { var made = new T { gameObject = this }; components.Add(made); return made; }
        public T GetComponent<T>() where T : class { return components.Find(one => one is T) as T; }
        public T[] GetComponentsInChildren<T>(bool includeInactive) { return null; }
    }

    public class Component : Object
    {
        public GameObject gameObject;
        public Transform transform { get { return gameObject.transform; } }
        public T GetComponent<T>() where T : class { return gameObject.GetComponent<T>(); }
    }

    public class Transform : Component
    {
        public Vector3 position;
        public Quaternion rotation = Quaternion.LookRotation(new Vector3(0, 0, 1));
        public Vector3 forward { get { return rotation.Forward; } }
        public void SetPositionAndRotation(Vector3 at, Quaternion turn) { position = at; rotation = turn; }
        public Vector3 InverseTransformPoint(Vector3 point) { return point; }
        public bool IsChildOf(Transform parent) { return parent == this; }
        public void LookAt(Vector3 point) { }
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 operator +(Vector3 a, Vector3 b) { return new Vector3(a.x + b.x, a.y + b.y, a.z + b.z); }
        public static Vector3 operator *(Vector3 a, float k) { return new Vector3(a.x * k, a.y * k, a.z * k); }
    }

    public struct Quaternion
    {
        public Vector3 Forward;
        public static Quaternion LookRotation(Vector3 forward) { return new Quaternion { Forward = forward }; }
        public static Quaternion Euler(float x, float y, float z) { return new Quaternion(); }
    }

    public struct Matrix4x4 { public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33; }
    public struct Color { public static Color cyan, green, yellow, red; public float a; }
    public struct Rect { public Rect(float x, float y, float width, float height) { } }
    public struct LOD { public Renderer[] renderers; public float screenRelativeTransitionHeight; }
    public struct RenderParams
    {
        public MaterialPropertyBlock matProps; public int layer; public bool receiveShadows;
        public RenderParams(Material material) : this() { }
    }

    public class Event { }
    public class MonoBehaviour : Component { }
    public class TextAsset : Object { public byte[] bytes; }
    public class Camera : Component { public static Camera main; public float fieldOfView, nearClipPlane, farClipPlane; }
    public class Light : Component { public float intensity; }
    public class Mesh : Object { public int[] triangles; public int vertexCount; }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public class Renderer : Component { public Material[] sharedMaterials; }
    public class SkinnedMeshRenderer : Renderer { public Mesh sharedMesh; }
    public class Collider : Component { public bool isTrigger; }
    public class BoxCollider : Collider { }
    public class SphereCollider : Collider { }
    public class CapsuleCollider : Collider { }
    public class MeshCollider : Collider { public bool convex; public Mesh sharedMesh; }
    public class AnimationClip : Object { public float length; }
    public class RuntimeAnimatorController : Object { public AnimationClip[] animationClips { get { return null; } } }
    public class Animator : Component { public RuntimeAnimatorController runtimeAnimatorController { get; set; } }
    public class Texture : Object { }
    public class Texture2D : Texture { public byte[] EncodeToPNG() { return null; } }
    public class Shader : Object { public static int PropertyToID(string name) { return 0; } }
    public class MaterialPropertyBlock { public void SetFloatArray(int nameID, float[] values) { } }
    public class Material : Object
    {
        public Shader shader;
        public string[] GetTexturePropertyNames() { return null; }
        public Texture GetTexture(string name) { return null; }
    }
    public class LODGroup : Component
    {
        public float size; public Vector3 localReferencePoint;
        public LOD[] GetLODs() { return null; }
        public void ForceLOD(int index) { }
    }

    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class RequireComponent : Attribute { public RequireComponent(Type type) { } }
    public class DisallowMultipleComponent : Attribute { }

    public enum LogType { Error, Assert, Warning, Log, Exception }
    public static class Time { public static float deltaTime; public static int frameCount; }
    public static class SystemInfo { public static Rendering.GraphicsDeviceType graphicsDeviceType; }
    namespace Rendering { public enum GraphicsDeviceType { Null } }
    public static class Application
    {
        public delegate void LogCallback(string condition, string stackTrace, LogType type);
        public static event LogCallback logMessageReceived;
        public static string unityVersion; public static bool isBatchMode;
    }
    public static class JsonUtility
    {
        public static T FromJson<T>(string json) { return default(T); }
        public static string ToJson(object thing, bool prettyPrint) { return null; }
    }
    public static class Debug
    {
        public static readonly List<string> Lines = new List<string>();
        public static void Log(object message, Object context = null) { Lines.Add((string)message); }
        public static void LogWarning(object message, Object context = null) { Log(message); }
        public static void LogError(object message) { Log(message); }
    }
    public static class Gizmos
    {
        public static Color color; public static int Lines, Balls;
        public static void DrawLine(Vector3 from, Vector3 to) { Lines++; }
        public static void DrawWireSphere(Vector3 center, float radius) { Balls++; }
    }
    public static class Graphics
    {
        public static readonly List<Matrix4x4> Drawn = new List<Matrix4x4>(10000);
        public static void RenderMeshInstanced(RenderParams how, Mesh mesh, int submeshIndex, Matrix4x4[] instanceData, int instanceCount)
        {
            if (instanceCount > 511) throw new ArgumentException();
            for (int index = 0; index < instanceCount; index++) Drawn.Add(instanceData[index]);
        }
    }
}

namespace UnityEditor
{
    using UnityEngine;

    [Flags] public enum ImportAssetOptions { ForceUpdate = 1, ForceSynchronousImport = 8, ImportRecursive = 256 }
    public class MenuItem : Attribute { public MenuItem(string itemName) { } }
    public static class Selection { public static Transform activeTransform; }
    public static class EditorApplication { public static void Exit(int returnValue) { } }
    public static class ShaderUtil { public static bool allowAsyncCompilation { get; set; } public static bool ShaderHasError(Shader shader) { return false; } }
    public static class Handles
    {
        public static readonly List<string> Labels = new List<string>();
        public static void Label(Vector3 position, string text) { Labels.Add(text); }
    }
    public static class AssetDatabase
    {
        public static string GetAssetPath(Object asset) { return asset.name; }
        public static string GUIDToAssetPath(string guid) { return null; }
        public static void ImportAsset(string path, ImportAssetOptions options) { }
        public static T LoadAssetAtPath<T>(string path) where T : Object { return null; }
    }
    public class PreviewRenderUtility
    {
        public Camera camera; public Light[] lights;
        public GameObject InstantiatePrefabInScene(GameObject prefab) { return null; }
        public void BeginStaticPreview(Rect area) { }
        public void Render(bool allowScriptableRenderPipeline) { }
        public Texture2D EndStaticPreview() { return null; }
        public void Cleanup() { }
    }
}
