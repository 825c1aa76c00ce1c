import io

import pytest
from PIL import Image

PLOT = (
    "import matplotlib.pyplot as plt, numpy as np\n"
    "fig, ax = plt.subplots(figsize=(1.5, 1)); ax.set_xticks([0]); ax.set_yticks([])\n"
    "line, = ax.plot([0, 1], [0, 1])\n"
)


def pictures(sandbox, code):
    reply = sandbox.python(code)
    assert (reply["exit_code"], reply["warnings"]) == (0, []), reply
    return {output["name"]: sandbox.download(output["path"]) for output in reply["outputs"]}


@pytest.mark.parametrize(
    ("change", "show"),
    [
        ("line.set_ydata([1, 0])", "plt.show()"),
        ("ax.set_title('right')", "fig.show()"),
        ("ax.set_xlim(0, 5)", "fig"),
        ("ax.add_artist(plt.Circle((0, 0), 1))", "fig"),
        ("ax.get_xticklabels()[0].set_color('red')", "fig"),
    ],
)
def test_a_corrected_figure_replaces_the_one_that_was_shown(sandbox, change, show):
    wrong = pictures(sandbox, PLOT + show)
    corrected = pictures(sandbox, f"{change}\n{show}")
    assert list(wrong) == list(corrected) == ["figure_1.png"]
    assert corrected != wrong
    direct = pictures(sandbox, f"plt.close('all')\n{PLOT}{change}\n{show}")
    assert direct["figure_2.png"] == corrected["figure_1.png"]


def test_each_showing_in_one_cell_is_kept_and_so_is_a_reused_figure(sandbox):
    shown = pictures(sandbox, PLOT + "fig.show(); line.set_ydata([1, 0]); fig.show(); fig.show()")
    assert len(set(shown.values())) == len(shown) == 2
    assert len(pictures(sandbox, "ax.clear(); ax.bar([0], [1]); fig")) == 3


def test_a_change_is_seen_though_the_figure_has_been_drawn_since(sandbox):
    wrong = pictures(sandbox, PLOT + "ax.axis('off'); fig")
    assert pictures(sandbox, "line.set_color('red'); fig.canvas.draw(); fig") != wrong


def test_a_figure_that_has_not_changed_gives_one_picture(sandbox):
    saved = pictures(sandbox, PLOT + "plt.savefig('a.png'); plt.savefig('a.svg'); plt.show()")
    assert list(saved) == ["a.png", "a.svg"]
    assert list(pictures(sandbox, "ax.get_xlim(); plt.show(); fig")) == ["a.png", "a.svg"]
    changed = pictures(sandbox, "ax.set_title('b'); fig")
    assert list(changed) == ["a.png", "a.svg", "figure_1.png"]
    assert changed["a.png"] == saved["a.png"]


@pytest.mark.parametrize("projection", ["3d", "polar"])
def test_so_does_one_with_other_axes(sandbox, projection):
    axes = f"fig.clear(); ax = fig.add_subplot(projection='{projection}'); ax.plot([0, 1], [0, 1])"
    assert list(pictures(sandbox, f"{PLOT}{axes}; plt.savefig('a.png'); plt.show()")) == ["a.png"]


def test_a_picture_is_collected_however_it_is_saved(sandbox):
    code = """
from matplotlib.animation import FuncAnimation, HTMLWriter, PillowWriter
from matplotlib.backends.backend_pdf import PdfPages
from PIL import Image
import io, multiprocessing, os, pathlib, shutil
noise = lambda: Image.fromarray(np.random.randint(0, 255, (4, 4), dtype='uint8'))
moving = FuncAnimation(fig, lambda n: line.set_ydata([0, n / 2]), frames=3)
moving.save('a.gif')
moving.save('/tmp/b.html', writer=HTMLWriter(embed_frames=True))
writer = PillowWriter()
with writer.saving(fig, 'c.gif', 30): writer.grab_frame()
plt.imsave('d.png', np.eye(3))
noise().save(pathlib.Path('/tmp/e.jpg'))
with open('f.png', 'wb') as file: fig.savefig(file)
with PdfPages('g.pdf') as pages: pages.savefig(fig)
fig.canvas.print_figure('h.svg')
child = multiprocessing.Process(target=noise().save, args=['i.png']); child.start(); child.join()
os.mkdir('other'); plt.imsave('other/d.png', np.eye(4))
noise().save(io.BytesIO(), 'png')
noise().save('frame.png'); os.remove('frame.png')
noise().save('draft.png'); shutil.copy('draft.png', os.environ['OUTPUT_DIR'] + '/j.png')
open('data.png', 'w').close()
"""
    found = pictures(sandbox, PLOT + code)
    assert " ".join(found) == "a.gif b.html c.gif d.png d_2.png e.jpg f.png g.pdf h.svg i.png j.png"
    assert Image.open(io.BytesIO(found["a.gif"])).n_frames == 3
    assert found["g.pdf"].rstrip().endswith(b"%%EOF")


def test_a_picture_is_collected_even_if_its_cell_then_fails(sandbox):
    reply = sandbox.python("import matplotlib.pyplot as p; p.imsave(fname='a.png', arr=[[1]]); 1/0")
    assert [output["name"] for output in reply["outputs"]] == ["a.png"]
