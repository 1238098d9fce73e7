"""Clips and sounds in the system service's sandbox, where a worker starts ffmpeg."""

import json

JOB = {"size": [64, 48], "layers": [{"video": "a.mp4"}], "audio": "a.mp3", "output": "sent.mp4"}


def test_a_members_clip_and_sound_are_sent_along_and_played(booted):
    booted.sh("apt-get install -y -qq ffmpeg")
    booted.sh(
        """cat >job.json
        ffmpeg -nostdin -v error -f lavfi -i testsrc=size=64x48:duration=1 -pix_fmt yuv420p a.mp4
        ffmpeg -nostdin -v error -f lavfi -i sine=duration=1 a.mp3
        flipd submit job.json; flipd render job.json -o direct.mp4""",
        "ann",
        input=json.dumps(JOB),
    )

    def streams(name):
        """A digest of the decoded pictures, and one of the decoded sound."""
        return booted.sh(f"ffmpeg -nostdin -v error -i {name} -map 0:v -map 0:a -f streamhash -", "ann").splitlines()

    assert len(streams("sent.mp4")) == 2 and streams("sent.mp4") == streams("direct.mp4")
