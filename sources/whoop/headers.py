"""WHOOP's headers in English, German, Spanish, French, Portuguese and Italian."""

HEADERS = {
    "cycle_start": (
        *("Cycle start time", "Startzeit des Zyklus", "Hora de inicio del ciclo"),
        *("Heure de début du cycle", "Hora de início do ciclo", "Ora di inizio ciclo"),
    ),
    "offset": (
        *("Cycle timezone", "Zeitzone des Zyklus", "Zona horaria del ciclo"),
        *("Fuseau horaire du cycle", "Fuso horário do ciclo", "Fuso orario ciclo"),
    ),
    "onset": (
        *("Sleep onset", "Beginn des Schlafs", "Inicio del sueño", "Premiers signes de sommeil"),
        *("Início do sono", "Inizio del sonno"),
    ),
    "wake": (
        *("Wake onset", "Beginn des Aufwachens", "Inicio de la vigilia"),
        *("Premiers signes de réveil", "Início da vigília", "Inizio del risveglio"),
    ),
    "asleep_min": (
        *("Asleep duration (min)", "Schlafdauer (Min.)", "Duración del sueño (min)"),
        *("Durée du sommeil (min)", "Duração do sono (min)", "Durata del sonno (min)"),
    ),
    "awake_min": (
        *("Awake duration (min)", "Dauer des Aufwachens (Min.)", "Tempo despierto/a (min)"),
        *("Tiempo despierto/a (min)", "Temps d'éveil (min)", "Duração de vigília (min)"),
        "Durata del risveglio (min)",
    ),
    "deep_min": (
        *("Deep (SWS) duration (min)", "Dauer des Tiefschlafs (Min.)"),
        *("Duración de sueño profundo (SWS) (min)", "Durée du sommeil profond (min)"),
        *("Duração profundo (Sono) (min)", "Durata profondo (SWS) (min)"),
    ),
    "rem_min": (
        *("REM duration (min)", "Dauer des REM-Schlafs (Min.)", "Duración de sueño REM (min)"),
        *("Durée du sommeil paradoxal (min)", "Duração REM (min)", "Durata REM (min)"),
    ),
    "light_min": (
        *("Light sleep duration (min)", "Dauer des Leichtschlafs (Min.)"),
        *("Duración de sueño ligero (min)", "Durée du sommeil léger (min)"),
        *("Duração do sono leve (min)", "Durata del sonno leggero (min)"),
    ),
    "sleep_score": (
        *("Sleep performance %", "Schlafleistung %", "Calificación del sueño (%)"),
        *("Performance Sommeil %", "Desempenho do sono %", "Andamento del sonno %"),
    ),
    "respiratory_rate": (
        *("Respiratory rate (rpm)", "Atemfrequenz (Atemzüge/Min.)"),
        *("Frecuencia respiratoria (rpm)", "Fréquence respiratoire (tr/min)"),
        *("Frequência respiratória (rpm)", "Frequenza respiratoria (rpm)"),
    ),
    "nap": ("Nap", "Nickerchen", "Siesta", "Sieste", "Sesta", "Riposo breve"),
    "skin_temp_c": (
        *("Skin temp (celsius)", "Hauttemperatur (Celsius)", "Temp. cutánea (grados centígrados)"),
        *("Température cutanée (Celsius)", "Temp. da pele (celsius)", "Temp. cutanea (°C)"),
    ),
    "spo2_pct": (
        *("Blood oxygen %", "Blutsauerstoff %", "Oxígeno en sangre %", "Niveau d'oxygène %"),
        *("% de oxigênio no sangue", "Ossigeno nel sangue %"),
    ),
    "training_readiness": (
        *("Recovery score %", "Erholungswert %", "Puntuación de recuperación (%)"),
        *("Score de récupération %", "Pontuação de recuperação %", "Punteggio di recupero %"),
    ),
    "resting_hr": (
        *("Resting heart rate (bpm)", "Ruheherzfrequenz (Schläge pro Minute)"),
        *("Frecuencia cardíaca en reposo (lpm)", "Fréquence cardiaque au repos (bpm)"),
        *("Frequência cardíaca em repouso (bpm)", "Frequenza cardiaca a riposo (bpm)"),
    ),
    "hrv_rmssd_ms": (
        *("Heart rate variability (ms)", "Herzfrequenzvariabilität (ms)"),
        "Variabilidad de la frecuencia cardíaca (ms)",
        "Variabilité de la fréquence cardiaque (ms)",
        *("Variabilidade da frequência cardíaca (ms)", "Variabilità della frequenza cardiaca (ms)"),
    ),
    "start": (
        *("Workout start time", "Startzeit des Trainings", "Hora de inicio del entrenamiento"),
        *("Heure de début de l'entraînement", "Hora de início do treino"),
        "Ora di inizio allenamento",
    ),
    "minutes": (
        *("Duration (min)", "Dauer (Min.)", "Duración (min)", "Durée (min)", "Duração (min)"),
        "Durata (min)",
    ),
    "activity": (
        *("Activity name", "Name der Aktivität", "Nombre de la actividad", "Nom de l'activité"),
        *("Nome da atividade", "Nome attività"),
    ),
    "hr": (
        *("Average HR (bpm)", "Durchschnittliche HF (Schläge pro Minute)", "FC promedio (lpm)"),
        *("FC moyenne (bpm)", "FC média (bpm)"),
    ),
    "max_hr": (
        *("Max HR (bpm)", "Max. HF (Schläge pro Minute)", "FC máx. (lpm)", "FC max. (bpm)"),
    ),
    "climb_m": ("Altitude gain (meters)",),
    "zone_4_pct": (
        *("HR Zone 4 %", "HF-Zone 4 %", "Zona FC 4 %", "Zona de FC 4 %", "Zone FC 4 %"),
        "Zona 4 de FC %",
    ),
    "zone_5_pct": (
        *("HR Zone 5 %", "HF-Zone 5 %", "Zona FC 5 %", "Zona de FC 5 %", "Zone FC 5 %"),
        "Zona 5 de FC %",
    ),
    "distance_m": (
        *("Distance (meters)", "Distanz (Meter)", "Distancia (metros)", "Distance (mètres)"),
        "Distanza (metri)",
    ),
}
