<Actor extends="players/player"/>
