<!-- The view at the end of a match. -->
<Actor type="Intermission" classname="info_player_intermission info_intermission"/>
