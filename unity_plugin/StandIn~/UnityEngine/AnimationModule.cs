// The members of UnityEngine.AnimationModule that we use. See CoreModule.cs.
using System.Collections.Generic;
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Assembly-CSharp")]

namespace UnityEngine
{
    /// <summary>Some of Unity's values. The plugin goes by name, so it knows all that Unity has.</summary>
    public enum HumanBodyBones
    {
        Hips = 0,
        LeftUpperLeg = 1,
        RightUpperLeg = 2,
        LeftFoot = 5,
        RightFoot = 6,
        Chest = 8,
        Head = 10,
        LeftLowerArm = 15,
        RightLowerArm = 16,
        LeftHand = 17,
        RightHand = 18,
    }

    public enum AnimatorCullingMode
    {
        AlwaysAnimate = 0,
        CullUpdateTransforms = 1,
        CullCompletely = 2,
    }

    public class Animator : Behaviour
    {
        internal readonly Dictionary<HumanBodyBones, Transform> Bones = new Dictionary<HumanBodyBones, Transform>();

        public AnimatorCullingMode cullingMode { get; set; }

        public Transform GetBoneTransform(HumanBodyBones humanBoneId) =>
            Bones.TryGetValue(humanBoneId, out Transform bone) ? bone : null;
    }
}
