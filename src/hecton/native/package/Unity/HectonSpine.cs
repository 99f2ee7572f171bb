using System.Collections.Generic;
using UnityEngine;

namespace Hecton
{
    /// <summary>Bends a long creature's bones along its spine, on top of its clips. A bone is placed by where it rests.</summary>
    sealed class HectonSpine
    {
        struct Bone
        {
            public Transform node;
            public float behind;
            public Vector3 place, localPlace;
            public Quaternion turn, localTurn;
        }

        readonly Transform body;
        readonly Bone[] bones;
        readonly float headAhead;
        bool isBent;

        Vector3 Head { get { return body.position + body.forward * headAhead; } }

        public HectonSpine(Transform body, float headAhead)
        {
            this.body = body;
            this.headAhead = headAhead;
            var skinned = new HashSet<Transform>();
            foreach (SkinnedMeshRenderer skin in body.GetComponentsInChildren<SkinnedMeshRenderer>()) skinned.UnionWith(skin.bones);
            var found = new List<Bone>();
            foreach (Transform node in body.GetComponentsInChildren<Transform>()) // parents come first
                if (skinned.Contains(node))
                    found.Add(new Bone { node = node, behind = System.Math.Max(0, Vector3.Dot(Head - node.position, body.forward)) });
            bones = found.ToArray();
        }

        /// <summary>Before the Animator runs, since it leaves alone what its clips do not key.</summary>
        public void Straighten()
        {
            for (int index = 0; isBent && index < bones.Length; index++)
            {
                bones[index].node.localPosition = bones[index].localPlace;
                bones[index].node.localRotation = bones[index].localTurn;
            }
            isBent = false;
        }

        public void Bend(ref SpineView spine)
        {
            for (int index = 0; index < bones.Length; index++)
            {
                Transform node = bones[index].node;
                bones[index].place = node.position;
                bones[index].turn = node.rotation;
                bones[index].localPlace = node.localPosition;
                bones[index].localTurn = node.localRotation;
            }
            foreach (Bone bone in bones)
            {
                Float3 forward;
                Vector3 along = Spine.At(ref spine, body.forward.ToHecton(), bone.behind, out forward).ToUnity();
                Quaternion turn = Quaternion.FromToRotation(body.forward, forward.ToUnity());
                Vector3 aside = bone.place - Head + body.forward * bone.behind;
                bone.node.SetPositionAndRotation(Head + along + turn * aside, turn * bone.turn);
            }
            isBent = true;
        }
    }
}
