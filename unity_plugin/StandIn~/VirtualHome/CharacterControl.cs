using System;
using System.Collections;
using System.Collections.Generic;
using UnityEngine;

namespace StoryGenerator
{
    /// <summary>
    /// A body that walks in straight lines. Its feet swing unless its animation is culled, as that of
    /// VirtualHome's characters is when nothing renders them. Its other bones ride on it rigidly.
    /// </summary>
    public class CharacterControl : MonoBehaviour
    {
        private const float Speed = 1.75f, Swing = 0.3f, Stride = 1.4f;

        internal int Id;
        internal Thing Seat;
        internal readonly List<Thing> Held = new List<Thing>();

        /// <summary>What it has walked to or used, and "open" or "close" if that was its last use.</summary>
        internal readonly Dictionary<Thing, string> Visited = new Dictionary<Thing, string>();

        private float walked;

        internal static CharacterControl Create(int id, Vector3 position)
        {
            var body = new GameObject("character");
            Animator animator = body.AddComponent<Animator>();
            animator.cullingMode = AnimatorCullingMode.CullUpdateTransforms;
            foreach (HumanBodyBones bone in Enum.GetValues(typeof(HumanBodyBones)))
                animator.Bones[bone] = new GameObject(bone.ToString()).Components[0].transform;
            CharacterControl character = body.AddComponent<CharacterControl>();
            character.Id = id;
            character.Stand(position);
            return character;
        }

        internal void Stand(Vector3 position)
        {
            transform.position = position;
            Animator animator = GetComponent<Animator>();
            bool animated = animator.cullingMode == AnimatorCullingMode.AlwaysAnimate;
            float swing = animated ? Swing * (float)Math.Sin(2 * Math.PI * walked / Stride) : 0;
            double heading = 2 * Math.Atan2(transform.rotation.y, transform.rotation.w);
            foreach (KeyValuePair<HumanBodyBones, Transform> bone in animator.Bones)
            {
                int side = bone.Key == HumanBodyBones.LeftFoot ? 1 : bone.Key == HumanBodyBones.RightFoot ? -1 : 0;
                bone.Value.position = new Vector3(
                    position.x + side * swing * (float)Math.Sin(heading),
                    position.y + (bone.Key == HumanBodyBones.Head ? 1.6f : side == 0 ? 1 : 0.1f),
                    position.z + side * swing * (float)Math.Cos(heading));
                bone.Value.rotation = transform.rotation;
            }
        }

        internal IEnumerable WalkTo(Vector3 goal)
        {
            for (float left; (left = House.Distance(transform.position, goal)) > 0;)
            {
                Vector3 at = transform.position;
                float part = Speed * World.DeltaTime / left;
                double half = Math.Atan2(goal.x - at.x, goal.z - at.z) / 2;
                transform.rotation = new Quaternion { y = (float)Math.Sin(half), w = (float)Math.Cos(half) };
                walked += Speed * World.DeltaTime;
                Stand(part >= 1 ? goal : new Vector3(at.x + part * (goal.x - at.x), 0, at.z + part * (goal.z - at.z)));
                yield return null;
            }
        }
    }
}
