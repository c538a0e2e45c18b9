from datetime import datetime

import pytest

from health_assets.ingest.files import import_paths
from sources.errors import InputError
from tests.support.fit_files import fit_file, session
from tests.support.tables import SAMPLES, read, rows, save, zipped


def test_metres_moving_time_and_the_local_day():
    run, swim = rows(read(SAMPLES["strava.csv"]))
    assert run["start"] == datetime(2025, 3, 14, 0, 30)
    assert (run["distance_m"], run["duration_s"], run["average_hr"]) == (6012.5, 1800, 149)
    assert (swim["sport"], swim["distance_m"]) == ("swim", 1250)


@pytest.mark.parametrize(
    ("names", "written", "sport"),
    [
        (("Id. de actividad", "Tiempo", "Distancia"), "2 ago 2024, 1:20:32\u202fp.m.", "Carrera"),
        (("Activiteits-ID", "Tijd", "Afstand"), "2 aug. 2024 13:20:32", "Hardloopsessie"),
        (("Aktivitäts-ID", "Zeit", "Distanz"), "02.08.2024, 13:20:32", "Lauf"),
        (("Activity ID", "Time", "Distance"), "Aug 2, 2024, 1:20:32 PM", "VirtualRun"),
    ],
)
def test_columns_are_found_by_their_order(names, written, sport):
    first, time, distance = names
    middle = ",".join(f"x{n}" for n in range(12))
    header = f"{first},a,b,c,d,{time},{distance},Effort,{time},Moving,<span>{distance}</span>"
    header += f",{middle},Max puls,Puls,e,f,g,h,i,Effort"
    row = f'1,"{written}",,{sport},,1900,"4,73",40,1900.0,1800.0,4731.5{"," * 12},170.0,150.0'
    (run,) = rows(read(f"{header}\n{row},,,,,,40.0\n"))
    assert (run["start"], run["sport"]) == (datetime(2024, 8, 2, 15, 20, 32), "run")
    assert (run["distance_m"], run["average_hr"], run["load"]) == (4731.5, 150, 40)


def test_the_export_of_2018():
    header = "id,date,name,type,description,elapsed_time,distance,commute,gear,filename"
    (ride,) = rows(read(f"{header}\n1,2018-03-01 08:00:00,x,Ride,,3600,25000.5,false,,\n"))
    assert (ride["start"].hour, ride["duration_s"], ride["distance_m"]) == (9, 3600, 25000.5)


@pytest.mark.parametrize("header", ["Activity ID,Activity Date", "Aktivitäts-ID,Datum"])
def test_the_export_of_2019_has_only_kilometres_but_for_swims(header):
    run, swim = rows(
        read(
            f"{header},Name,Type,Description,Elapsed Time,Distance,Commute,Gear,Filename\n"
            '1,"Sep 12, 2018, 3:02:23 PM",x,Run,,1800,5.68,false,,activities/1.gpx\n'
            '2,"Sep 13, 2018, 3:02:23 PM",x,Swim,,1800,"1,250",false,,\n'
        )
    )
    assert (run["distance_m"], run["start"].hour, swim["distance_m"]) == (5680, 17, 1250)


@pytest.mark.parametrize("packed", [True, False])
def test_a_file_and_its_row_are_one_activity(home, tmp_path, packed):
    files = {"activities.csv": SAMPLES["strava.csv"], "activities/9.fit": fit_file(session())}
    for name, content in ({"export.zip": zipped(files)} if packed else files).items():
        save(tmp_path / "strava" / name, content)
    report = import_paths(home, [tmp_path / "strava"])
    assert [(file.source, file.workouts) for file in report.files] == [("strava", 2)]


@pytest.mark.parametrize(
    "header",
    [
        "Activity ID,Activity Date,Activity Name,Activity Type,Activity Description,Elapsed Time,"
        "Distance,Max Heart Rate,Elapsed Time,Moving Time,Distance",
        "Id. de actividad,Fecha de la actividad,Nombre,Tipo de actividad,Descripción,Tiempo,"
        "Distancia,Ritmo cardíaco máx.,Tiempo,En movimiento,Distancia",
    ],
)
@pytest.mark.parametrize("lost", [0, 2, 3, 4, 7])
def test_a_list_less_one_column(header, lost):
    row = "1,2024-08-02 13:20:32,Bike path,Run,Swim after,1900,4.73,170,1900,1800,4731.5"
    lines = ([c for n, c in enumerate(line.split(",")) if n != lost] for line in (header, row))
    content = "".join(",".join(cells) + "\n" for cells in lines)
    if lost == 3:
        with pytest.raises(InputError, match="activity types"):
            read(content)
    else:
        (run,) = rows(read(content))
        assert (run["sport"], run["duration_s"], run["distance_m"]) == ("run", 1800, 4731.5)
