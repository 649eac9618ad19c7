"""Seeing homes and episodes: drawings for notebooks and papers, and a page that replays them."""

from dwellsim.viewer.api import replay
from dwellsim.viewer.figures import draw_episode, draw_home
from dwellsim.viewer.page import Page
from dwellsim.viewer.svg import Drawing

__all__ = ["Drawing", "Page", "draw_episode", "draw_home", "replay"]
