<Actor type="SpawnPoint" classname="info_player_deathmatch info_player_start">
  <SpawnPoint/>
</Actor>
