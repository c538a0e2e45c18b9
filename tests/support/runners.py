"""An invented runner, as Garmin's list of activities."""

from datetime import timedelta


def import_runs(hai, tmp_path, today, days=84, gain_s_per_day=0.0):
    path = runs_file(tmp_path, today, days, gain_s_per_day)
    assert hai("import", path, "--units", "metric").code == 0


def runs_file(tmp_path, today, days=84, gain_s_per_day=0.0):
    """8 km every other day at 145 bpm. The pace ends near 5:40/km."""
    lines = ["Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR,Max HR"]
    for ago in range(2, days, 2):
        minutes, seconds = divmod(round(8 * (340 + ago * gain_s_per_day + ago * 7 % 9)), 60)
        day = today - timedelta(ago)
        lines.append(f"Running,{day} 07:00:00,false,,8.00,--,00:{minutes}:{seconds:02},145,182")
    (tmp_path / "Activities.csv").write_text("\n".join(lines))
    return tmp_path / "Activities.csv"


def import_done(hai, tmp_path, sessions):
    """Each of these sessions' JSON, as a run that was done as planned."""
    lines = ["Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR,Max HR"]
    for each in sessions:
        km, (hours, minutes) = each["distance_m"] / 1000, divmod(each["minutes"], 60)
        time = f"{hours:02}:{minutes:02}:00"
        lines.append(f"Running,{each['date']} 18:00:00,false,,{km:.2f},--,{time},145,170")
    (tmp_path / "Done.csv").write_text("\n".join(lines))
    assert hai("import", tmp_path / "Done.csv", "--units", "metric").code == 0
