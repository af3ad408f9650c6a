<Actor type="Player">
  <PhysicsComponent Shape="Controller">
    <RigidBodyTransform Position="0 0 4" Scale="30 30 56"/>
  </PhysicsComponent>
  <MovementComponent
    speed="320" gravity="800" jump_speed="270" crouch_scale="0.25" swim_scale="0.5"
    acceleration="10" air_acceleration="1" water_acceleration="4" fly_acceleration="8"
    friction="6" water_friction="1" fly_friction="3" stop_speed="100"
    step_height="18" min_floor_normal="0.7" round_velocity="true"
    sink_speed="60" water_jump_forward="200" water_jump_up="350"
    crouch_top="16" dead_top="-8" eye_height="26" crouch_eye_height="12" dead_eye_height="-16"/>
  <MeshRenderComponent Mesh="models/players/sarge/lower.md3" Shadow="true"/>

  <Health initial="125" maximum="100" decay="1" keep_body="true" wound_effect="effects/blood"/>
  <Armor/>
  <Exposure/>
  <Inventory/>
  <Pocket/>
  <Player/>
  <Chat/>
  <Voice land="sound/player/land1.wav" gurgle="sound/player/gurp1.wav" dive="sound/player/watr_un.wav"
    splash_in="sound/player/watr_in.wav" splash_out="sound/player/watr_out.wav">
    <steps>
      sound/player/footsteps/step1.wav, sound/player/footsteps/step2.wav,
      sound/player/footsteps/step3.wav, sound/player/footsteps/step4.wav
    </steps>
    <metal_steps>
      sound/player/footsteps/clank1.wav, sound/player/footsteps/clank2.wav,
      sound/player/footsteps/clank3.wav, sound/player/footsteps/clank4.wav
    </metal_steps>
    <wet_steps>
      sound/player/footsteps/splash1.wav, sound/player/footsteps/splash2.wav,
      sound/player/footsteps/splash3.wav, sound/player/footsteps/splash4.wav
    </wet_steps>
  </Voice>
</Actor>
