<Mod id="base" name="Brushfire" version="1.0.0" api="1" description="The arena game that other mods build on">
  <Game
    start="arena" bots="3" voices="sound/player" tallies="frags deaths" statistics="Statistics" deaths="killed"
    viewpoints="info_player_deathmatch info_player_start info_player_dd info_player_dd_red info_player_dd_blue
      team_CTF_redplayer team_CTF_blueplayer info_player_intermission"/>

  <!-- Quake III's figures, which its maps are built for. -->
  <Defaults>
    <MovementComponent
      speed="320" gravity="800" jump_speed="270" crouch_scale="0.25" swim_scale="0.5"
      acceleration="10" air_acceleration="1" water_acceleration="4" fly_acceleration="8"
      friction="6" water_friction="1" fly_friction="3" stop_speed="100"
      step_height="18" min_floor_normal="0.7" round_velocity="true" stride="100"
      sink_speed="60" water_jump_forward="200" water_jump_up="350" ladder_speed="200"
      crouch_top="16" dead_top="-8" eye_height="26" crouch_eye_height="12" dead_eye_height="-16"/>
  </Defaults>

  <Action name="fire" key="Mouse1, Ctrl, PadRT" title="Fire"/>
  <Action name="alt_fire" key="Mouse2, PadLT" title="Alternate fire"/>
  <Action name="reload" key="R, PadX" title="Reload"/>
  <Action name="zoom" key="Mouse3, Z, PadRS" title="Zoom"/>
  <Action name="use" key="E, Enter, PadY" title="Use"/>
  <Action name="scores" key="Tab, PadBack" title="Show the scores"/>
  <Action name="next_weapon" key="WheelDown, Q, PadRB" title="Next weapon"/>
  <Action name="previous_weapon" key="WheelUp, PadLB" title="Previous weapon"/>
  <Action name="weapon_1" key="1" title="Weapon slot 1"/>
  <Action name="weapon_2" key="2" title="Weapon slot 2"/>
  <Action name="weapon_3" key="3" title="Weapon slot 3"/>
  <Action name="weapon_4" key="4" title="Weapon slot 4"/>
  <Action name="weapon_5" key="5" title="Weapon slot 5"/>
  <Action name="weapon_6" key="6" title="Weapon slot 6"/>
  <Action name="weapon_7" key="7" title="Weapon slot 7"/>
  <Action name="weapon_8" key="8" title="Weapon slot 8"/>
  <Action name="weapon_9" key="9" title="Weapon slot 9"/>
  <Action name="weapon_0" key="0" title="Weapon slot 0"/>
  <Action name="chat" key="T" title="Chat"/>
  <Action name="team_chat" key="Y" title="Chat to the team"/>

  <!-- Specific gravities: water is 1. -->
  <Density name="styrofoam" value="0.01"/>
  <Density name="balsa" value="0.15"/>
  <Density name="pine" value="0.5"/>
  <Density name="oak" value="0.75"/>
  <Density name="ice" value="0.92"/>
  <Density name="water" value="1"/>
  <Density name="rubber" value="1.2"/>
  <Density name="concrete" value="2.4"/>
  <Density name="glass" value="2.6"/>
  <Density name="aluminium" value="2.7"/>
  <Density name="steel" value="7.8"/>
  <Density name="lead" value="11.3"/>
  <Density name="gold" value="19.3"/>
  <Density name="heavy" value="50"/>

  <PhysicsMaterial name="Normal" restitution="0.25" friction="0.5"/>
  <PhysicsMaterial name="Bouncy" restitution="0.95" friction="0.5"/>
  <PhysicsMaterial name="Slippery" restitution="0.25" friction="0"/>
  <PhysicsMaterial name="PlayDough" restitution="0.05" friction="0.9"/>
</Mod>
