<Actor type="Player">
  <PhysicsComponent Shape="Controller">
    <RigidBodyTransform Position="0 0 4" Scale="30 30 56"/>
  </PhysicsComponent>
  <MovementComponent/>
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
