"""Damage is in test_damage.py and test_disk.py. This is the doctor on homes that are whole."""

from tests.health_assets.survival.homes import contents, examined


def test_it_makes_no_home_and_names_the_first_step(hai, home):
    assert "hai init" in examined(hai)["state_db"]["hint"]
    assert not home.root.exists()


def test_a_sound_home_has_nothing_to_mend_and_is_not_changed(hai, lived_in):
    before = contents(lived_in.root)
    result = hai("doctor")
    assert (result.code, result.out.splitlines()[-1]) == (0, "Nothing to mend.")
    assert examined(hai)["today"]["recommendations"] == 6
    assert contents(lived_in.root) == before


def test_bad_settings_fail_and_stop_no_other_check(hai, lived_in):
    lived_in.settings_path.write_text("[profile]\ntimzone = 'UTC'\n")
    checks = examined(hai)
    assert "profile.timezone" in checks["config"]["reason"]
    assert (checks["config"]["status"], checks["journal"]["status"]) == ("fail", "ok")
    assert hai("doctor").code == 1
