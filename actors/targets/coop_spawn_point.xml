<Actor extends="targets/spawn_point" classname="info_player_coop">
  <SpawnPoint fallback="true"/>
</Actor>
