using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;

namespace Dwellsim
{
    /// <summary>Carries requests to Unity's main thread, and records characters there.</summary>
    public sealed class GameHost : MonoBehaviour, IGame
    {
        // Under a fixed frame length Unity runs flat out, so an idle frame waits here.
        private const int IdleMs = 10;

        private sealed class Job
        {
            public readonly TaskCompletionSource<StockReply> Done = new TaskCompletionSource<StockReply>();
            public StockRequest Request;
            public Recording Recording;
            public Task<StockReply> Call;
            public Transform Body;
            public Transform[] Bones;

            // How long a frame is held for the other thread. A recorded step must not gain frames on
            // a busy machine, while a game that is still starting needs frames to get on.
            public int PatienceMs => Recording != null ? 60000 : 1000;
        }

        private readonly BlockingCollection<Job> jobs = new BlockingCollection<Job>();
        private readonly CancellationTokenSource stopping = new CancellationTokenSource();
        private DriverMembers driver;
        private bool portClosed;
        private Job job;

        public Dialler Dialler { get; set; }
        public string Name { get; private set; }
        public IEnumerable<string> MissingMembers => driver.Missing;

        public StockReply Run(StockRequest request, Recording recording, DateTime deadline)
        {
            var added = new Job { Request = request, Recording = recording };
            jobs.Add(added);
            int left = (int)Math.Max(0, (deadline - DateTime.UtcNow).TotalMilliseconds);
            if (Task.WaitAny(new Task[] { added.Done.Task }, left, stopping.Token) < 0)
                throw new TimeoutException($"VirtualHome did not finish {request.Action} in time");
            return added.Done.Task.GetAwaiter().GetResult();
        }

        // Not Awake, which Unity does not call again when it has reloaded scripts.
        private void OnEnable()
        {
            Name = "Unity " + Application.unityVersion;
            driver = new DriverMembers(AppDomain.CurrentDomain.GetAssemblies()
                .FirstOrDefault(assembly => assembly.GetName().Name == "Assembly-CSharp"));
        }

        // Unity calls this on quitting, on leaving play mode and before it reloads scripts.
        private void OnDisable()
        {
            stopping.Cancel();
            Dialler?.Dispose();
        }

        private void LateUpdate()
        {
            if (driver.Missing.Count > 0 || !driver.Started)
                return;
            if (!portClosed && !Application.isEditor)
            {
                portClosed = true;
                driver.CloseHttpPort();
            }
            try
            {
                if (job != null)
                    Continue();
                else if (jobs.TryTake(out job, IdleMs))
                    Begin();
            }
            catch (Exception error)
            {
                job.Done.SetException(error);
                job = null;
            }
        }

        private void Begin()
        {
            if (job.Recording != null)
            {
                var character = (Component)driver.Character(job.Recording.Track.Character);
                job.Body = character.transform;
                // VirtualHome's characters move their bones only while a camera renders them.
                character.GetComponent<Animator>().cullingMode = AnimatorCullingMode.AlwaysAnimate;
                job.Bones = job.Recording.BoneNames.Select(name => Bone(character, name)).ToArray();
                Time.captureFramerate = job.Recording.FrameRate;
                Record();
            }
            StockRequest request = job.Request;
            Task<StockReply> call = job.Call = Task.Run(() => driver.Send(request));
            // Hold this frame until the game has the request, so that no step starts a frame late.
            SpinWait.SpinUntil(() => driver.Busy || call.IsCompleted, job.PatienceMs);
        }

        private void Continue()
        {
            if (job.Recording != null)
                Record();
            if (driver.Busy || job.Recording?.OnSample == false || !job.Call.Wait(job.PatienceMs))
                return;
            job.Done.SetResult(job.Call.Result);
            job = null;
        }

        private void Record()
        {
            job.Recording.AddFrame(PositionOf(job.Body));
            foreach (Transform bone in job.Bones)
            {
                Quaternion rotation = bone.rotation;
                job.Recording.AddBone(PositionOf(bone), rotation.x, rotation.y, rotation.z, rotation.w);
            }
        }

        private static Position PositionOf(Transform part)
        {
            Vector3 position = part.position;
            return new Position(position.x, position.y, position.z);
        }

        private static Transform Bone(Component character, string name)
        {
            bool known = Enum.IsDefined(typeof(HumanBodyBones), name) && name != "LastBone";
            Transform bone = known
                ? character.GetComponent<Animator>().GetBoneTransform((HumanBodyBones)Enum.Parse(typeof(HumanBodyBones), name))
                : null;
            RequestException.Require(bone != null, $"the character has no bone {name}");
            return bone;
        }
    }
}
