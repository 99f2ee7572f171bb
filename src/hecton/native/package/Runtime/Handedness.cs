namespace Hecton
{
    /// <summary>
    /// The one place where handedness changes. Hecton, glTF and Godot are right-handed and Unity is left-handed.
    /// Both have Y up, and X is mirrored between them, as it is in the forge's Unity meshes.
    /// </summary>
    public static class Handedness
    {
        /// <summary>Converts a point or a direction, either way. 0 stays 0, and not -0, which would hash differently.</summary>
        public static Float3 Mirror(Float3 vector) { return new Float3(0 - vector.x, vector.y, vector.z); }

        /// <summary>The low corner, once mirrored, of the box with this low corner and size.</summary>
        public static Float3 MirrorBox(Float3 low, Float3 size) { return new Float3(-low.x - size.x, low.y, low.z); }

#if UNITY_5_3_OR_NEWER
        public static UnityEngine.Vector3 ToUnity(this Float3 vector)
        {
            Float3 mirrored = Mirror(vector);
            return new UnityEngine.Vector3(mirrored.x, mirrored.y, mirrored.z);
        }

        public static Float3 ToHecton(this UnityEngine.Vector3 vector)
        {
            return Mirror(new Float3(vector.x, vector.y, vector.z));
        }
#endif
    }
}
