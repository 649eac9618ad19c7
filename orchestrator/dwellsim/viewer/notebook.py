"""The picture that a notebook shows for a home, a simulation or a stored episode."""

from dwellsim.dataset.reader import StoredEpisode
from dwellsim.home.model import Home
from dwellsim.simulation.scripted import Simulation
from dwellsim.viewer.episode_figure import draw_episode
from dwellsim.viewer.home_figure import draw_home
from dwellsim.viewer.svg import Drawing


def picture_of(subject: Home | Simulation | StoredEpisode) -> Drawing:
    if isinstance(subject, Home):
        return draw_home(subject)
    if isinstance(subject, StoredEpisode):
        return draw_episode(subject.dataset, subject.number)
    return draw_episode(subject)
