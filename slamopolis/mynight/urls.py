from django.urls import path

from slamopolis.mynight import api, correcting, pass_use, views

_LEAGUE = "leagues/<slug:league>/"
_ME = f"{_LEAGUE}me/<uuid:player>/"
_FIXTURE, _GAME = f"{_ME}fixtures/<uuid:fixture>/", f"{_ME}games/<uuid:game>/"
_USES = "passes/<uuid:player>/uses/"

urlpatterns = [
    path(f"{_LEAGUE}me/", views.whose_night, name="whose-night"),
    path(_ME, views.my_night, name="my-night"),
    path(f"{_ME}version/", views.version, name="my-night-version"),
    path(f"{_ME}here/", views.check_in, name="check-myself-in"),
    path(f"{_ME}put-away/", views.put_away, name="put-pass-away"),
    path(f"{_ME}tubes/<uuid:tube>/", views.choose_tube, name="choose-my-tube"),
    path(f"{_FIXTURE}start/", views.start, name="start-my-game"),
    path(f"{_FIXTURE}report/", views.report, name="report-my-score"),
    path(f"{_FIXTURE}report/withdraw/", views.withdraw_report, name="withdraw-my-report"),
    path(f"{_FIXTURE}referee/", views.call_referee, name="call-referee"),
    path(f"{_ME}games/", views.games, name="my-games"),
    path(f"{_GAME}sign-off/", views.sign_off, name="sign-off-my-game"),
    path(f"{_GAME}correction/", correcting.correct, name="propose-correction"),
    path(f"{_GAME}correction/<uuid:proposal>/", correcting.answer, name="answer-correction"),
    path(f"{_LEAGUE}manage/{_USES}", pass_use.pass_uses, name="pass-uses"),
    path(f"{_LEAGUE}manage/{_USES}<slug:use>/", pass_use.undo_use, name="undo-pass-use"),
    path(f"api/v1/{_LEAGUE}me/", api.MyPlayers.as_view(), name="api-my-players"),
    path(f"api/v1/{_ME}", api.Night.as_view(), name="api-my-night"),
    path(f"api/v1/{_ME}tube/", api.Tube.as_view(), name="api-my-tube"),
    path(f"api/v1/{_FIXTURE}start/", api.Start.as_view(), name="api-my-start"),
    path(f"api/v1/{_FIXTURE}report/", api.Report.as_view(), name="api-my-report"),
    path(f"api/v1/{_FIXTURE}referee/", api.Call.as_view(), name="api-my-call"),
    path(f"api/v1/{_GAME}correction/", api.Correction.as_view(), name="api-my-correction"),
    path(f"api/v1/{_LEAGUE}{_USES}", pass_use.PassUses.as_view(), name="api-pass-uses"),
    path(f"api/v1/{_LEAGUE}{_USES}<slug:use>/", pass_use.OnePassUse.as_view(), name="api-pass-use"),
]
