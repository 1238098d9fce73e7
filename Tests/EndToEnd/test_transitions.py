import numpy as np
import pytest
from PIL import Image
from scenes import TRANSITIONS
from support import art, flipd, premultiplied, psnr, save

RED, BLUE = [255, 0, 0, 255], [0, 0, 255, 255]
WIPE = """precision highp float;
uniform vec2 direction; // = vec2(1.0, 0.0)
uniform float softness /* = 0.001 */;
float reach = dot(direction, direction);
vec4 texture(vec2 uv, float share) { return mix(getToColor(uv), getFromColor(uv), share); }
vec4 transition(vec2 uv) {
  return texture(uv, smoothstep(0.0, softness, dot(uv, direction) / reach - progress));
}
"""


def plain(transition, **keys):
    change = {"transition": transition, "duration": 1, "easing": "linear", "face": {"background": "blue"}, **keys}
    return {"size": [200, 200], "layers": [{"size": [120, 120], "background": "red", "animations": [change]}]}


def shader(folder, text=WIPE, **uniforms):
    (folder / "t.glsl").write_text(text)
    return {"shader": str(folder / "t.glsl"), "uniforms": uniforms}


@pytest.mark.parametrize("name", [*TRANSITIONS, "shader"])
def test_ends_meet_the_faces_on_a_styled_turned_layer(name, studio, tmp_path):
    old = {"image": art("ace.png"), "layers": [{"frame": [10, 10, 30, 30], "background": "gold"}]}
    new = {"image": art("tree.png"), "layers": [{"frame": [50, 80, 30, 30], "background": "teal"}]}
    shell = {"size": [100, 140], "rotateZ": 12, "rotateY": 20, "cornerRadius": 14, "border": {"width": 2}, "shadow": {}}
    change = {"transition": shader(tmp_path) if name == "shader" else name, "face": new}

    def draw(card, times=(0,)):
        return premultiplied(studio.frames({"size": [200, 200], "layers": [shell | card]}, times))

    timed = draw(old | {"animations": [change | {"duration": 1, "easing": "linear"}]}, [0, 1e-4, 0.4, 1 - 1e-4, 1])
    before, after = draw(old)[0], draw(new)[0]
    assert np.array_equal(timed[0], before) and np.array_equal(timed[4], after)
    assert psnr(timed[1], before) > 38 and psnr(timed[3], after) > 38
    assert psnr(timed[2], before) < 30 and psnr(timed[2], after) < 30
    dragged = draw(old | {"animations": [change | {"drag": [[0, 0], [1, 0.4]]}]}, [1, 2])
    assert np.array_equal(dragged[0], timed[2]) and np.array_equal(dragged[1], before)


def test_dissolve_mixes_premultiplied(studio):
    assert studio.frame(plain("crossDissolve"), 0.25)[100, 100] == pytest.approx([191, 0, 64, 255], abs=1)
    fading = plain("crossDissolve", face={"background": "transparent"})
    assert studio.frame(fading, 0.25)[100, 100] == pytest.approx([255, 0, 0, 191], abs=1)


@pytest.mark.parametrize("side,turns", [("Left", 0), ("Top", 1), ("Right", 2), ("Bottom", 3)])
def test_push_and_cube_come_from_their_side(side, turns, studio):
    row = np.rot90(studio.frame(plain(f"pushFrom{side}"), 0.254), turns)[100]
    assert (row[40:70] == BLUE).all() and (row[71:160] == RED).all()
    assert row[:, 3].tolist() == [0] * 40 + [255] * 120 + [0] * 40
    box = np.rot90(studio.frame(plain(f"cubeFrom{side}", shade=0.5), 0.5), turns)
    dimmed = 255 * (1 - 0.5 * 0.5**0.5)
    assert box[100, 70] == pytest.approx([0, 0, dimmed, 255], abs=1)
    assert box[100, 130] == pytest.approx([dimmed, 0, 0, 255], abs=1)
    assert box[100, 40:160, 3].min() == 255
    # With pullBack, the near edge keeps its length.
    assert box[:, 99:101, 3].sum() / 510 == pytest.approx(120, abs=0.6)


def test_curl_shows_the_sheet_its_reverse_and_a_shadow(studio):
    frame = studio.frame(plain("curlUp"), 0.5)
    diagonal = frame[np.arange(42, 158), np.arange(42, 158)]
    assert diagonal[0].tolist() == RED and diagonal[-1].tolist() == BLUE
    reverse = diagonal[(diagonal[:, 1] > 100) & (diagonal[:, 0] > diagonal[:, 1])]
    assert len(reverse) > 8 and np.ptp(reverse[:, 1]) > 20
    assert ((diagonal[:, 0] == 0) & (diagonal[:, 2] < 220)).sum() > 3
    down = studio.frame(plain("curlDown"), 0.5)
    assert np.abs(down[..., [2, 1, 0, 3]] - frame).max() <= 1


def test_a_curl_that_is_edge_on_paints_nothing(studio):
    job = plain("curlUp")
    job["layers"][0]["rotateY"] = 90 - 1e-4
    assert studio.frames(job, [0.2, 0.5, 0.8])[..., 3].max() <= 1


@pytest.mark.parametrize("degrees", [-53, 37, 0])
def test_a_curl_keeps_the_part_of_its_roll_that_lies_far_from_its_page(degrees, studio):
    job = plain("curlUp") | {"size": [600, 600]}
    job["layers"][0] |= {"size": [400, 60], "rotateZ": degrees}
    whole = studio.frame(job, 0.84)
    ys, xs = np.nonzero(whole[..., 3] > 100)
    for index in (ys.argmin(), ys.argmax(), xs.argmin(), xs.argmax()):
        left, top = xs[index] - 20, ys[index] - 20
        job["layers"][0]["position"] = [int(300 - left), int(300 - top)]
        part = studio.frame(job | {"size": [40, 40]}, 0.84)
        assert np.abs(premultiplied(part) - premultiplied(whole[top : top + 40, left : left + 40])).max() < 16


def test_only_what_a_curling_sheet_shows_casts_a_shadow(studio):
    job = plain("curlUp", face={"background": "white"}) | {"background": "white"}

    def darkest(background):
        job["layers"][0]["background"] = background
        return studio.frame(job, 0.4)[100:160, 100:160, :3].min()

    assert darkest("transparent") == 255 and darkest("white") + 15 < darkest("#ffffff60") < 250


def test_a_clear_sheet_has_no_seam_where_it_leaves_the_page(studio):
    job = plain("curlUp", face={"background": "transparent"})
    job["layers"][0]["background"] = "#ff000080"
    frame = studio.frame(job, 0.2)
    assert np.abs(frame[42:110, 42:110] - [255, 0, 0, 128]).max() <= 3


def test_shader_defaults_uniforms_and_origin(studio, tmp_path):
    frame = studio.frame(plain(shader(tmp_path)), 0.25)
    assert (frame[100, 40:70] == BLUE).all() and (frame[100, 70:160] == RED).all()
    upward = studio.frame(plain(shader(tmp_path, direction=[0, 1])), 0.25)
    assert (upward[130:160, 100] == BLUE).all() and (upward[40:130, 100] == RED).all()


def test_shader_samples_an_image_upright_and_knows_the_ratio(studio, tmp_path):
    Image.fromarray(np.uint8([[[0, 255, 0]] * 2] * 8 + [[[0, 0, 0]] * 2] * 8)).save(tmp_path / "map.png")
    text = "uniform sampler2D map;\nvec4 transition(vec2 uv) { return texture2D(map, uv) + vec4(ratio / 4., 0, 0, 0); }"
    job = plain(shader(tmp_path, text, map=str(tmp_path / "map.png")))
    job["layers"][0]["size"] = [120, 60]
    frame = studio.frame(job, 0.5)
    assert frame[75, 100] == pytest.approx([128, 255, 0, 255], abs=1)
    assert frame[125, 100] == pytest.approx([128, 0, 0, 255], abs=1)


@pytest.mark.parametrize(
    "text,uniforms,message",
    [
        (WIPE.replace("reach -", "raech -"), {}, "line 7"),
        ("float unused;", {}, "vec4 transition(vec2 uv)"),
        (WIPE, {"directoin": [0, 1]}, 'did you mean "direction"'),
        (WIPE, {"direction": 1}, "a list of 2 numbers"),
        ("uniform sampler2D map;\n" + WIPE, {}, "needs the path of an image"),
    ],
)
def test_shader_mistakes_are_refused(text, uniforms, message, tmp_path):
    job = save(tmp_path / "job.json", plain(shader(tmp_path, text, **uniforms)))
    run = flipd("render", job, "-o", tmp_path / "out/%d.ppm", status=2)
    assert message in run.stderr and "/layers/0/animations/0/transition/" in run.stderr
    assert not (tmp_path / "out").exists()


def test_a_shader_that_overruns_fails_alone(serve, tmp_path):
    heavy = """vec4 transition(vec2 uv) {
      for (int i = 0; i < 60000; i++) uv = fract(uv.yx * 1.1 + sin(uv) + getToColor(uv).xy);
      return vec4(uv, 0, 1);
    }"""
    daemon = serve("--workers", 2, "--limit", "frameSeconds=2")
    slow = plain(shader(tmp_path, heavy)) | {"pixelRatio": 10, "output": {"times": [0.5]}}
    slow_id = daemon.submit(slow)
    daemon.run(plain("flipFromLeft"))
    status = daemon.wait(slow_id)
    assert (status["state"], status["error"]["code"]) == ("failed", "limit-exceeded")
    assert "frameSeconds=2" in status["error"]["detail"]
    daemon.run(plain("flipFromLeft"))


@pytest.mark.parametrize("name", ["cubeFromTop", "curlUp", "shader"])
def test_flip_offers_the_transition(name, tmp_path):
    choice = shader(tmp_path)["shader"] if name == "shader" else name
    images = art("ace.png"), art("tree.png")
    for transition, out in ((choice, "a.ppm"), ("flipFromRight", "b.ppm")):
        flipd("flip", *images, "--transition", transition, "--size", "90x90", "--times", 1.55, "-o", tmp_path / out)
    assert (tmp_path / "a.ppm").read_bytes() != (tmp_path / "b.ppm").read_bytes()


@pytest.mark.parametrize("name", ["flipFromTop", "flipFromLeft", "pushFromLeft", "cubeFromTop", "curlUp"])
@pytest.mark.parametrize("keys", ["back", "face", "back face"])
def test_nothing_jumps_on_a_layer_that_shows_its_reverse(name, keys, studio):
    change = {"transition": name, "duration": 1, "easing": "linear"}
    card = {"size": [100, 140], "rotateY": 180, "image": art("ace.png"), "animations": [change]}
    card |= {"back": {"image": art("tree.png")}} if "back" in keys else {}
    change |= {"face": {"image": art("star.png")}} if "face" in keys else {}
    frames = premultiplied(studio.frames({"size": [200, 200], "layers": [card]}, [0, 1e-4, 1 - 1e-4, 1]))
    assert psnr(frames[0], frames[1]) > 38 and psnr(frames[2], frames[3]) > 38


def test_a_push_that_overshoots_opens_no_gap(studio):
    assert studio.frame(plain("pushFromLeft", easing=[0, 2, 1, 2]), 0.5)[100, 40:160, 3].min() == 255


@pytest.mark.parametrize("culprit", [0, 1, 2])
def test_a_shader_that_opengl_will_not_run_is_the_one_named(culprit, studio, tmp_path):
    # It compiles, but the cube shares its texture unit with the old face.
    cube = (
        "uniform samplerCube sky;\nvec4 transition(vec2 uv) { return textureLod(sky, uv.xyy, 0.) + getFromColor(uv); }"
    )
    layers = []
    for index in range(3):
        (tmp_path / f"{index}.glsl").write_text(cube if index == culprit else WIPE)
        layer = plain({"shader": str(tmp_path / f"{index}.glsl")})["layers"][0]
        layers.append(layer | {"frame": [60 * index, 0, 50, 50], "size": None})
    status = studio.wait(studio.submit({"size": [200, 50], "layers": layers, "output": {"times": [0.5]}}))
    assert status["state"] == "failed"
    assert status["error"]["pointer"] == f"/layers/{culprit}/animations/0/transition/shader"
    assert f'{culprit}.glsl" cannot be run (OpenGL reported GL_INVALID_OPERATION)' in status["error"]["detail"]


SHADOW = {"color": "black", "radius": 8}


@pytest.mark.parametrize("name", [*TRANSITIONS, "shader"])
@pytest.mark.parametrize(
    "style", [{}, {"opacity": 0.5}, {"cornerRadius": 20, "border": {"width": 3}}, {"rotateZ": 20, "rotateX": 10}]
)
def test_a_shadow_lies_around_the_faces_and_never_on_them(name, style, studio, tmp_path):
    job = plain(shader(tmp_path) if name == "shader" else name)
    job["layers"][0] |= style
    bare = studio.frames(job, [0.2, 0.4, 0.7])
    job["layers"][0]["shadow"] = SHADOW
    for without, shaded in zip(bare, studio.frames(job, [0.2, 0.4, 0.7]), strict=True):
        inside = without[..., 3] >= without[..., 3].max() - 1
        assert np.abs(premultiplied(shaded) - premultiplied(without))[inside].max() <= 3
        assert (shaded[..., 3] > 15)[without[..., 3] == 0].sum() > 500


@pytest.mark.parametrize("keys", [{"shadow": SHADOW}, {"border": {"width": 4}, "text": "a"}])
@pytest.mark.parametrize("in_space", [False, True])
def test_nothing_shows_between_the_sides_of_a_cube(keys, in_space, studio):
    job = plain("cubeFromRight", face={"background": "blue", "text": keys.get("text")}) | {"background": "lime"}
    job["layers"][0] |= keys | {"perspective": 300}
    if in_space:
        job["layers"] = [{"preserve3D": True, "layers": job["layers"]}]
    for frame in studio.frames(job, [0.31, 0.4, 0.63]):
        assert frame[70:130, 60:140, 1].max() <= 1


def test_a_cubes_shadow_moves_without_a_jump(studio):
    job = plain("cubeFromBottom")
    job["layers"][0]["shadow"] = SHADOW | {"offset": [0, 10]}
    # The second side comes into view at about 0.11.
    ink = studio.frames(job, np.linspace(0.05, 0.3, 51))[..., 3].sum(axis=(1, 2))
    assert np.abs(np.diff(ink)).max() < 0.005 * ink[0]


def test_pushed_gradients_meet_on_a_pixels_edge(studio):
    def card(color):
        return {"background": None, "gradient": {"colors": [color, color]}}

    job = plain("pushFromLeft", face=card("blue"))
    job["layers"][0] |= card("red")
    row = studio.frame(job, 0.25)[100]
    assert (row[40:70] == BLUE).all() and (row[70:160] == RED).all()


@pytest.mark.parametrize("seconds", [0.6, 1.6])
@pytest.mark.parametrize(("name", "axis"), [("cubeFromBottom", "rotateY"), ("cubeFromLeft", "rotateX")])
def test_the_thick_sides_of_a_cube_keep_their_order(name, axis, seconds, studio):
    change = {"transition": name, "duration": 1, "face": {"background": "blue"}}
    turn = {"duration": seconds, "to": {axis: 180}}
    card = {"size": [112, 140], "background": "red", "thickness": 20, "animations": [change, turn]}
    for share in (0.4, 0.47, 0.545):
        frames = studio.frames({"size": [200, 200], "layers": [card]}, [seconds * share + 1e-6 * n for n in range(12)])
        assert np.abs(np.diff(premultiplied(frames).astype(int), axis=0)).max() < 8


def test_a_translucent_cube_hides_the_shadow_of_its_content(studio):
    job = plain("cubeFromLeft", shade=0)
    job["layers"][0] |= {"opacity": 0.6, "shadow": {"shape": "content", "color": "black"}}
    assert studio.frame(job, 0.5)[100, 130] == pytest.approx([255, 0, 0, 153], abs=1)


def test_frost_on_a_curling_sheet_sees_only_that_sheet(studio):
    job = plain("curlUp")
    job["layers"][0] |= {"background": "transparent", "layers": [{"backdropBlur": 6}]}
    job["layers"].insert(0, {"frame": [50, 50, 4, 4], "background": "white"})
    assert studio.frame(job, 0.2)[51, 51].tolist() == [255, 255, 255, 255]
